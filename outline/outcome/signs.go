package outcome

import (
	"strings"

	"clew/thread/shell"
)

// A sign is what a line of output tells. From excerpt on, a greater one is a better cause.
type sign uint8

const (
	plain       sign = iota
	noise            // a warning, a hint, a passing test, a stack frame, a rule
	testsPassed      // a tally of tests with no failure
	clean            // a tally of no findings, or a word of success
	stepPassed       // a job's report on one of its steps
	excerpt          // a line of source code
	complaint        // a runner says again that something failed
	testsFailed      // a tally of tests with failures
	findings         // a tally of errors or problems
	stepFailed
	suspect    // it has words of failure, in no known form
	title      // it names a test that failed
	located    // FILE:LINE: message
	finding    // in a linter's form
	diagnostic // it has a severity, or names an exception
	unstarted  // the shell could not run a command
	assertion
)

// classify tells what a line, which is not empty, is a sign of. It goes by form and not by tool.
func classify(text string) sign {
	if s := byOpening(text); s != plain {
		return s
	}
	if s := tally(text); s != plain {
		return s
	}
	lower := strings.ToLower(text)
	if s := byLocation(text, lower); s != plain {
		return s
	}
	return byWords(text, lower)
}

// byOpening classifies the lines whose first characters tell.
func byOpening(text string) sign {
	switch {
	case hasPrefix(text, "ok  \t", "ok \t", "ok\t", "test result: ok", "OK (", "** TEST SUCCEEDED", "All tests passed", "Passed!"),
		text == "PASS", text == "OK":
		return testsPassed
	case hasPrefix(text, "✓", "✔", "√", "PASS", "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "ok ",
		"at ", "File \"", "hint:", "help:", "note:", "info:", "= ", "warning", "Warning", "WARN", "[WARN", "[warn", "npm warn",
		"npm WARN", "npm notice", "⚠", "remote: Resolving", "stderr |", "stdout |", "?   \t", "console."):
		return noise
	case hasPrefix(text, "All checks passed", "Success: no issues", "BUILD SUCCESS", "[INFO] BUILD SUCCESS", "Build complete",
		"Build succeeded", "** BUILD SUCCEEDED", "Finished `", "All matched files use", "No issues found"):
		return clean
	case strings.HasPrefix(text, "✅") && strings.Contains(text, "Success - "):
		return stepPassed
	case strings.HasPrefix(text, "❌") && strings.Contains(text, "Failure - "):
		return stepFailed
	case text == "FAIL", hasPrefix(text, "FAIL\t", "FAILED (", "test result: FAILED", "** TEST FAILED", "FAILURES!", "Failed!"):
		return testsFailed
	case isTitle(text):
		return title
	case hasPrefix(text, "E   ", "AssertionError", "Assertion ", "assertion ", "Failure/Error:", "expect(", "Failed asserting",
		"panic: ", "Assert.", "→ expected"):
		return assertion
	case hasPrefix(text, "ELIFECYCLE", "npm ERR! code", "npm error code", "npm error Lifecycle", "npm error command", "npm error path",
		"npm error workspace", "npm error location", "npm error A complete log", "error Command failed", "error: script ",
		"error: could not compile", "error: aborting", "error: test failed", "error: failed to push", "error: Recipe ",
		"FAILURE: Build failed", "BUILD FAILED", "Build FAILED", "** BUILD FAILED", "[INFO] BUILD FAILURE", "Failed to compile",
		"exit status ", "Traceback (most", "Error: Job ", "Error: Process completed", "ERROR: failed to solve", "husky - ",
		"collect2: ", "ninja: build stopped", "Halting VM with exit status", "== Compilation error", "error during build",
		"Command failed", "error: fatalError", "error: emit-module"),
		hasPrefix(text, "make", "gmake") && strings.Contains(text, ": *** [") && strings.Contains(text, "] Error"):
		return complaint
	case hasPrefix(text, "** (", "✘ [ERROR]", "[ERROR] ", "ERR_", "CONFLICT (", "! [re", "fatal:", "FATAL", "error:", "error[",
		"Error:", "ERROR:", "ERROR ", "Error [", "npm ERR!", "npm error", "E: ", "Fatal error", "PHP Fatal", "Exception in thread",
		"Segmentation fault", "Type error:", "e: ", "Caused by: ", "fatal error", "error TS", "Uncaught "):
		return diagnostic
	case hasPrefix(text, "Would reformat", "would reformat", "Diff in "), isMarkedFinding(text):
		return finding
	case isExcerpt(text):
		return excerpt
	case strings.Trim(text, "-=_*~^|.⎯─━ ") == "":
		return noise
	}
	return plain
}

// isTitle reports whether a line names a test that failed.
func isTitle(text string) bool {
	_, digits := leadingNumber(text)
	switch {
	case digits > 0:
		return hasPrefix(text[digits:], ") test ", ") doctest ", ") property ", ") [", ") Failure:", ") Error:") ||
			strings.HasPrefix(text[digits:], ") ") && strings.Contains(text, "::")
	case strings.HasPrefix(text, "FAIL Required"):
		return false
	case strings.HasPrefix(text, "___"):
		return strings.HasSuffix(text, "___") && strings.Trim(text, "_ ") != "" && !strings.Contains(text, "coverage:")
	}
	return hasPrefix(text, "--- FAIL", "FAIL ", "FAIL: ", "FAILED ", "not ok ", "✕ ", "(fail) ", "rspec ./") ||
		strings.HasPrefix(text, "● ") && !hasPrefix(text, "● Console", "● Validation", "● Deprecation") ||
		strings.HasPrefix(text, "---- ") && strings.HasSuffix(text, " stdout ----") ||
		hasSuffix(text, " ... FAILED", " ... FAIL", "<<< FAILURE!", "<<< ERROR!", "() FAILED", " [FAIL]")
}

// isMarkedFinding reports whether a line opens with a rule's code or a linter's mark: "F401 unused
// import", "[W] ↗ unused result".
func isMarkedFinding(text string) bool {
	first, rest, _ := strings.Cut(text, " ")
	if len(first) == 3 && first[0] == '[' && first[2] == ']' {
		return hasPrefix(rest, "↑", "↗", "→", "↘", "↓")
	}
	number := strings.TrimLeft(first, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := len(first) - len(number)
	return letters > 0 && letters <= 5 && len(number) >= 3 && len(number) <= 4 && isNumber(number) && rest != ""
}

// isExcerpt reports whether a line is numbered source code, or points into it.
func isExcerpt(text string) bool {
	text = strings.TrimPrefix(text, "> ")
	_, digits := leadingNumber(text)
	rest := strings.TrimLeft(text[digits:], " ")
	return hasPrefix(rest, "|", "│") || digits > 0 && strings.HasPrefix(rest, "\t")
}

// tally classifies a line that counts tests or findings: "2 failed, 5 passed", "Failures: 0".
func tally(text string) sign {
	const longest = 160
	if len(text) > longest || !strings.ContainsAny(text, "0123456789") ||
		!contains(text, "ail", "ass", "rror", "roblem", "issue", "offense", "diagnostic", "violation", "found ", "reformatted") {
		return plain
	}
	counts := countsOf(strings.ToLower(text))
	switch {
	case counts.others > counts.known+4:
		return plain // a sentence that holds a number
	case counts.failed > 0 || counts.errors > 0 && counts.ofTests:
		return testsFailed
	case counts.ofTests:
		return testsPassed
	case counts.errors > 0 && !strings.Contains(text, " 0 remaining"), counts.problems > 0 && !counts.ofErrors:
		return findings
	case counts.ofErrors || counts.ofProblems:
		return clean
	}
	return plain
}

// counts is what a tally says. The flags tell that something was counted, even as 0.
type counts struct {
	failed, errors, problems      int
	ofTests, ofErrors, ofProblems bool
	known, others                 int // words that are part of a count, and words that are not
}

func countsOf(lower string) (c counts) {
	if strings.Contains(lower, "error:") || strings.Contains(lower, "warning:") {
		return c
	}
	for clause := range strings.FieldsFuncSeq(lower, func(r rune) bool { return strings.ContainsRune(",;|()", r) }) {
		words := strings.Fields(clause)
		for i := range words {
			words[i] = strings.TrimRight(words[i], ".!")
		}
		before := c.known
		for i, word := range words {
			if !isNumber(word) {
				continue
			}
			number, _ := leadingNumber(word)
			labelled := i > 0 && i == len(words)-1 && (strings.HasSuffix(words[i-1], ":") || i == 2 && shell.Among("# ℹ", words[0]))
			if labelled {
				c.add(words[i-1], number)
			} else if i <= 2 || isNumber(words[i-2]) || words[i-1] == "with" {
				c.addNamed(words[i+1:], number, i > 0 && words[i-1] == "found" || c.ofProblems)
			}
		}
		c.others += len(words) - 2*(c.known-before)
	}
	return c
}

// addNamed takes a number by the words that follow it. After "found", the noun may come late.
func (c *counts) addNamed(words []string, number int, found bool) {
	switch {
	case len(words) == 0:
	case len(words) > 1 && shell.Among("test tests spec specs", words[0]) && c.add(words[1], number):
	case c.add(words[0], number):
	case found && shell.Among("issue issues suggestion suggestions opportunity opportunities", words[len(words)-1]),
		words[len(words)-1] == "reformatted" && len(words) > 2:
		c.add("problems", number)
		c.others -= len(words)
	}
}

func (c *counts) add(noun string, number int) bool {
	switch strings.TrimSuffix(strings.TrimSuffix(noun, ":"), "(s") {
	case "failed", "failure", "failures", "failing", "fail":
		c.failed, c.ofTests = c.failed+number, true
	case "passed", "passing", "pass":
		c.ofTests = true
	case "error", "errors":
		c.errors, c.ofErrors = c.errors+number, true
	case "problem", "problems", "issue", "issues", "offense", "offenses", "diagnostic", "diagnostics", "violation", "violations":
		c.problems, c.ofProblems = c.problems+number, true
	default:
		return false
	}
	c.known++
	return true
}

// cutLocation parts a line that opens with FILE:LINE[:COLUMN], FILE(LINE,COLUMN) or LINE:COLUMN.
func cutLocation(text string) (file, message string, ok bool) {
	first, _, _ := strings.Cut(text, " ")
	skip := min(2, len(first)) // a drive letter
	if isDigit(text[0]) {
		skip = 0
	}
	at := strings.IndexAny(first[skip:], ":(")
	if at < 0 {
		return "", "", false
	}
	file, rest := text[:skip+at], text[skip+at+1:]
	if rest == "" || !isDigit(rest[0]) || strings.Contains(file, "(") {
		return "", "", false
	}
	message = strings.TrimLeft(strings.TrimLeft(rest, "0123456789:,)"), " -")
	if isNumber(file) {
		return "", message, hasPrefix(message, "error ", "warning ", "Error: ", "Warning: ")
	}
	return file, message, strings.Contains(strings.TrimLeft(file, "./"), ".") && !isDigit(file[len(file)-1]) || strings.HasSuffix(file, "akefile")
}

func byLocation(text, lower string) sign {
	file, message, ok := cutLocation(text)
	switch {
	case !ok:
		return plain
	case message == "", hasPrefix(message, "warning", "Warning", "note", "in ", "+0x", "#(", "(test)", "information"),
		strings.Contains(lower, "warning: "):
		return noise
	case file == "", isMarkedFinding(message), strings.HasPrefix(message, "lint/"):
		return finding
	case hasPrefix(message, "error", "fatal", "Error", "ERROR"):
		return diagnostic
	}
	return located
}

func byWords(text, lower string) sign {
	switch {
	case contains(text, " PASSED", " ... ok", " SKIPPED", "Warning: ", " warning: ", "[warning]", "[info]", "[debug]", "[INFO]"):
		return noise
	case isShellComplaint(text):
		return unstarted
	case strings.Contains(text, " panicked at "):
		return assertion
	case namesException(text), contains(text, ": error: ", ": error ", ": fatal error: ", "undefined reference to", ": *** "):
		return diagnostic
	case contains(lower, "no such ", "not found", "denied", "refused", "timed out", "cannot ", "can't ", "could not ", "couldn't ",
		"unable to ", "undefined", "expected", "conflict", "invalid", "unknown ", "unrecognized", "missing ", "no module named",
		"already ", "does not ", "is not ", "are ignored", "not allowed", "nothing to commit", "fail", "error", "✗", "✖", "×", "❌"):
		return suspect
	}
	return plain
}

// isShellComplaint reports whether a line is the shell's own, as "sh: 1: vitest: not found".
func isShellComplaint(text string) bool {
	speaker, _, named := strings.Cut(text, ":")
	return named && shell.Among("sh bash zsh dash (eval)", shell.Program(speaker)) && !strings.Contains(text, "warning") ||
		hasSuffix(text, ": command not found") || strings.Contains(text, "' is not recognized as ")
}

// namesException reports whether a line opens as "KeyError: 'x'" or "java.io.IOException" do.
func namesException(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	name, colon := strings.CutSuffix(first, ":")
	if !colon && len(first) < len(text) && !strings.HasPrefix(text[len(first):], " [") || strings.ContainsAny(name, "(=\"'") {
		return false
	}
	return hasSuffix(name, "Error", "Exception") && (colon || name != "Error") ||
		colon && hasSuffix(name, "Exit", "Interrupt", "NotFound", "DoesNotExist", "Timeout") && name != "Timeout"
}
