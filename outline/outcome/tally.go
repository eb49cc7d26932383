package outcome

import (
	"strings"
	"unicode"

	"clew/thread/shell"
)

// tally classifies a line that counts tests or findings: "2 failed, 5 passed", "Failures: 0".
func tally(text string) sign {
	const longest, fewWords = 160, 4
	if len(text) > longest || !strings.ContainsAny(text, "0123456789") ||
		!contains(text, "ail", "ass", "rror", "roblem", "issue", "offense", "diagnostic", "violation", "found ",
			"reformatted", "deselected") {
		return plain
	}
	lower := strings.ToLower(text)
	if contains(lower, "error:", "warning:") {
		return plain
	}
	var c counts
	for clause := range strings.FieldsFuncSeq(lower, func(r rune) bool { return strings.ContainsRune(",;|()", r) }) {
		c.read(strings.Fields(clause))
	}
	switch {
	case c.others > fewWords:
		return plain // a sentence that holds a number
	case c.failed > 0, c.errors > 0 && (c.ofTests || text[0] == '='), c.deselected && !c.ofTests && !strings.Contains(text, "/"):
		return testsFailed
	case c.ofTests:
		return testsPassed
	case c.errors > 0 && !strings.Contains(text, " 0 remaining"), c.problems > 0 && !c.ofErrors:
		return findings
	case c.ofErrors || c.ofProblems:
		return clean
	}
	return plain
}

// counts is what a tally says. The flags tell that something was counted, even as 0.
type counts struct {
	failed, errors, problems                  int
	ofTests, ofErrors, ofProblems, deselected bool
	others                                    int // words that are no part of a count
}

// read takes one clause of a tally.
func (c *counts) read(words []string) {
	const earlyWords = 2 // a count opens its clause, as in "Test Files 1 failed"
	for i := range words {
		words[i] = strings.TrimRight(words[i], ".!")
	}
	for i := 0; i < len(words); i++ {
		number, _ := leadingNumber(words[i])
		switch {
		case !isNumber(words[i]):
			if strings.ContainsFunc(words[i], unicode.IsLetter) && !isDigit(words[i][0]) && !strings.HasSuffix(words[i], ":") {
				c.others++
			}
		case i == len(words)-1:
			if i > 0 && (strings.HasSuffix(words[i-1], ":") || i == 2 && shell.Among("# ℹ", words[0])) {
				c.add(words[i-1], number)
			}
		case i <= earlyWords || isNumber(words[i-2]) || words[i-1] == "with":
			i += c.addNamed(words[i+1:], number, i > 0 && words[i-1] == "found" || c.ofProblems)
		}
	}
}

// addNamed takes a number by the words that follow it, and returns how many of them name it. After
// "found", the noun may come late.
func (c *counts) addNamed(words []string, number int, found bool) int {
	last := words[len(words)-1]
	switch {
	case len(words) > 1 && shell.Among("test tests spec specs", words[0]) && c.add(words[1], number):
		return 2
	case c.add(words[0], number):
	case found && shell.Among("issue issues suggestion suggestions opportunity opportunities", last),
		last == "reformatted" && len(words) > 2:
		c.add("problems", number)
		return len(words)
	}
	return 1
}

func (c *counts) add(noun string, number int) bool {
	switch strings.TrimSuffix(noun, ":") {
	case "failed", "failure", "failures", "failing", "fail":
		c.failed, c.ofTests = c.failed+number, true
	case "passed", "passing", "pass":
		c.ofTests = true
	case "deselected":
		c.deselected = true
	case "error", "errors":
		c.errors, c.ofErrors = c.errors+number, true
	case "problem", "problems", "issue", "issues", "offense", "offenses", "diagnostic", "diagnostics", "violation",
		"violations":
		c.problems, c.ofProblems = c.problems+number, true
	default:
		return false
	}
	return true
}
