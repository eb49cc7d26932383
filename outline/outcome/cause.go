package outcome

import (
	"slices"
	"strings"
	"unicode/utf8"

	"clew/thread"
)

// CauseLength is the most characters that a cause has.
const CauseLength = 200

const (
	titleLength = 70 // of a test's name within a cause
	testReach   = 80 // how many lines after a test's name its assertion is looked for
)

// Cause returns the part of a failed command's output that tells why: the assertion or the
// diagnostic, and not a banner or a tally. It is empty if the output is.
func Cause(output string) string { return causeOf(readLines(output)) }

func causeOf(lines []line) string {
	message, test := explain(lines)
	if test == "" || strings.Contains(message, test) || pinpoints(message, lines) {
		return thread.OneLine(strings.Trim(message, "= "), CauseLength)
	}
	test = " (in " + thread.OneLine(test, titleLength) + ")"
	return thread.OneLine(message, CauseLength-utf8.RuneCountInString(test)) + test
}

// pinpoints reports whether a message names its place, and no other line does.
func pinpoints(message string, lines []line) bool {
	places := 0
	for _, l := range lines {
		if l.sign == located {
			places++
		}
	}
	_, _, hasPlace := cutLocation(message)
	return hasPlace && places == 1
}

// explain returns the message of the first failure, and the name of the test that it is from, if any.
func explain(lines []line) (message, test string) {
	markSuspects(lines)
	if len(lines) == 0 {
		return "", ""
	}
	message, test = explainTest(lines)
	if message != "" {
		return message, test
	}
	at := mostTelling(lines)
	best := lines[at]
	if source := markedSource(lines); source != "" && best.sign < suspect {
		return source, ""
	}
	if best.sign <= suspect && (best.sign == findings || strings.Contains(best.text, "warnings")) {
		if first := slices.IndexFunc(lines, func(l line) bool { return l.sign == warning }); first >= 0 {
			at = first
		}
	}
	return withDetail(lines, at), ""
}

// explainTest looks near the names of failed tests, since what passing tests log may look as bad.
func explainTest(lines []line) (message, test string) {
	for _, least := range [...]sign{located, suspect} {
		for at, l := range lines {
			if l.sign != title {
				continue
			}
			message = reportOfTest(lines, at, least)
			if message != "" {
				return message, testName(l.text)
			}
		}
	}
	return "", ""
}

// reportOfTest returns what is said of the test that a line names, if that is at least some sign.
func reportOfTest(lines []line, at int, least sign) string {
	end := at + 1
	for end < min(len(lines), at+testReach) && lines[end].sign != title && lines[end].sign != testsFailed {
		end++
	}
	if strings.HasPrefix(lines[at].text, "--- FAIL") && at > 0 && (end == at+1 || strings.HasPrefix(lines[at+1].text, "=== ")) {
		start := at // a verbose run prints the name last
		for start > 0 && !hasPrefix(lines[start-1].text, "=== ", "--- ") {
			start--
		}
		if start == 0 && lines[at-1].sign != located {
			return ""
		}
		at, end = start-1, at
	}
	best := firstOfBest(lines[at+1:end], least)
	if best < 0 {
		if at >= 0 && isDigit(lines[at].text[0]) {
			return joined(lines[at+1 : min(end, at+4)])
		}
		return ""
	}
	// What a test logs has the form of its failure, which comes last unless its words tell.
	best += at + 1
	for lines[best].sign == located && best+1 < end && lines[best+1].sign == located &&
		!contains(lines[best].text, "want", "expect", "got ", "should") {
		best++
	}
	return withDetail(lines[:end], best)
}

// firstOfBest returns the index of the first line with the greatest sign, or -1 if that is below least.
func firstOfBest(lines []line, least sign) int {
	best := -1
	for i, l := range lines {
		if l.sign >= least && (best < 0 || rank(l.sign) > rank(lines[best].sign)) {
			best = i
		}
	}
	return best
}

// rank orders signs as causes. Among the forms of a diagnostic, the first in the output is the best.
func rank(s sign) sign {
	if s == finding || s == unstarted {
		return diagnostic
	}
	return s
}

func mostTelling(lines []line) int {
	traceback := -1
	for i, l := range lines {
		if hasPrefix(l.text, "Traceback (most", "During handling", "The above exception") {
			traceback = i
		}
	}
	if traceback >= 0 { // the last exception of a chain is the one that ended the program
		if at := slices.IndexFunc(lines[traceback:], func(l line) bool { return namesException(l.text) }); at >= 0 {
			return traceback + at
		}
	}
	best := firstOfBest(lines, complaint)
	if best >= 0 && lines[best].sign == diagnostic {
		// A compiler's own line has no severity, and comes before the runner's that has one.
		if first := slices.IndexFunc(lines[:best], func(l line) bool { return l.sign == located }); first >= 0 && best-first < 8 {
			if _, _, ok := cutLocation(lines[best].text); !ok && !namesException(lines[best].text) {
				return first
			}
		}
	}
	if best >= 0 {
		return best
	}
	for at := len(lines) - 1; at >= 0; at-- {
		if lines[at].sign == plain {
			return at
		}
	}
	return len(lines) - 1
}

// valueLabels open the lines that give the values of a failed comparison.
var valueLabels = [...]string{"Expected", "Received", "expected", "left:", "right:", "got:", "want:", "Actual",
	"actual", "symbol:"}

// withDetail returns a line with those after it that complete it: what a colon announces, the
// values of a comparison, the place of a finding.
func withDetail(lines []line, at int) string {
	const mostLines = 5
	first := lines[at]
	text := opening(first)
	_, message, _ := cutLocation(text)
	onlyHeading := first.sign == suspect || first.sign == title || hasPrefix(first.text, "Assertion with",
		"Failure/Error") ||
		strings.HasSuffix(first.text, "━") || message != "" && !strings.Contains(message, " ")
	for _, next := range lines[at+1 : min(len(lines), at+mostLines)] {
		switch {
		case strings.HasPrefix(next.text, "--> "):
			return text + " at " + shortenPath(next.text[len("--> "):])
		case next.sign == noise && !strings.HasSuffix(text, ":"), next.sign > noise && next.sign <= stepFailed, next.sign == title:
			return text
		case onlyHeading, hasSuffix(text, ":", ",", "|-"), hasPrefix(next.text, valueLabels[:]...),
			strings.HasPrefix(first.text, "E ") && strings.HasPrefix(next.text, "E "):
			text += " " + shortenPath(strings.TrimPrefix(next.text, "E   "))
		default:
			return text
		}
	}
	return text
}

// opening returns a line as a cause begins with it.
func opening(l line) string {
	return shortenPath(strings.TrimRight(strings.TrimPrefix(l.text, "E   "), "━ "))
}

// shortenPath cuts an absolute path that opens a line to its last two elements, to leave room for the message.
func shortenPath(text string) string {
	severity := ""
	if strings.HasPrefix(text, "[ERROR] /") {
		severity, text = "[ERROR] ", text[len("[ERROR] "):]
	}
	end := strings.IndexAny(text, ":( ")
	if end < 0 || text[0] != '/' || strings.Count(text[:end], "/") < 4 {
		return severity + text
	}
	folder := strings.LastIndexByte(text[:strings.LastIndexByte(text[:end], '/')], '/')
	return severity + text[folder+1:]
}

// markedSource returns the source line that a caret points into, which is all that a cut output may have kept.
func markedSource(lines []line) string {
	for i := 1; i < len(lines); i++ {
		if lines[i].sign == excerpt && strings.HasSuffix(lines[i].text, "^") && lines[i-1].sign == excerpt {
			return lines[i-1].text
		}
	}
	return ""
}

func joined(lines []line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return strings.Join(texts, " ")
}

// testName takes the name out of a line that says that a test failed.
func testName(text string) string {
	if _, digits := leadingNumber(text); digits > 0 {
		text = strings.TrimPrefix(text[digits+len(") "):], "test ")
	}
	if strings.HasPrefix(text, "not ok ") {
		_, text, _ = strings.Cut(text, "- ")
	}
	for _, mark := range [...]string{"--- FAIL: ", "FAILED ", "FAIL: ", "FAIL ", "● ", "✕ ", "(fail) ", "---- ",
		"[ERROR] "} {
		text = strings.TrimPrefix(text, mark)
	}
	for _, tail := range [...]string{" stdout ----", " (", " [", " -- Time", "  Time", " ... ", " FAILED"} {
		text, _, _ = strings.Cut(text, tail)
	}
	for _, separator := range [...]string{" > ", " › ", "::"} {
		if at := strings.LastIndex(text, separator); at >= 0 {
			text = text[at+len(separator):]
		}
	}
	text = strings.Trim(text, "_ ")
	if _, method, ok := strings.Cut(text, ".test_"); ok {
		return "test_" + method
	}
	return text
}
