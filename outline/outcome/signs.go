package outcome

import (
	"strings"

	"clew/thread/shell"
)

// A sign is what a line of output tells. From excerpt on, a greater one is a better cause.
type sign uint8

const (
	plain sign = iota
	noise      // a hint, a passing test, a stack frame, a rule
	warning
	testsPassed // a tally of tests with no failure
	clean       // a tally of no findings, or a word of success
	stepPassed  // a job's report on one of its steps
	excerpt     // a line of source code
	complaint   // a runner says again that something failed
	testsFailed // a tally of tests with failures
	findings    // a tally of errors or problems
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
	if s := byLocation(text); s != plain {
		return s
	}
	if s := byWords(text); s != plain || text[0] != '[' {
		return s
	}
	if _, rest, _ := strings.Cut(text, "] "); rest != "" && rest[0] != '[' { // after a label or a time
		if s := classify(rest); s >= located {
			return s
		}
	}
	return plain
}

// markSuspects gives their sign to the lines that have only words of failure. That is the slowest
// test and the weakest, so it is left until something may have failed.
func markSuspects(lines []line) []line {
	for i, l := range lines {
		if l.sign == plain && contains(strings.ToLower(l.text), troubleWords[:]...) {
			lines[i].sign = suspect
		}
	}
	return lines
}

var troubleWords = [...]string{
	"no such ", "not found", "denied", "refused", "timed out", "cannot ", "can't ", "could not ", "couldn't ",
	"unable to ",
	"undefined", "expected", "conflict", "invalid", "unknown ", "unrecognized", "missing ", "no module named", "already ",
	"does not ", "is not ", "are ignored", "not allowed", "nothing to commit", "fail", "error", "✗", "✖", "×", "❌",
}

// byOpening classifies the lines whose first characters tell.
func byOpening(text string) sign {
	switch {
	case hasPrefix(text, "ok  ", "ok \t", "ok\t", "test result: ok", "OK (", "** TEST SUCCEEDED", "All tests passed",
		"Passed!"),
		text == "PASS", text == "OK":
		return testsPassed
	case hasPrefix(text, "✓", "✔", "√", "PASS", "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME",
		"ok ",
		"at ", "File \"", "hint:", "help:", "note:", "info:", "= ", "WARN", "[WARN", "npm warn", "npm WARN",
		"npm notice", "go: downloading",
		"stderr |", "stdout |", "?   \t", "console.", "stack backtrace", "stacktrace:", "goroutine ", "# Subtest",
		"(pass)"):
		return noise
	case hasPrefix(text, "[warn] Code style issues", "ESLint found too many warnings"):
		return findings
	case hasPrefix(text, "warning", "Warning", "[warn]", "⚠"):
		return warning
	case hasPrefix(text, "All checks passed", "Success: no issues", "BUILD SUCCESS", "[INFO] BUILD SUCCESS",
		"Build complete",
		"Build succeeded", "** BUILD SUCCEEDED", "Finished `", "All matched files use", "No issues found"):
		return clean
	case strings.HasPrefix(text, "✅") && strings.Contains(text, "Success - "):
		return stepPassed
	case strings.HasPrefix(text, "❌") && strings.Contains(text, "Failure - "):
		return stepFailed
	case text == "FAIL", hasPrefix(text, "FAIL\t", "FAILED (", "test result: FAILED", "** TEST FAILED", "FAILURES!",
		"Failed!",
		"No tests found", "No test files found"), strings.HasPrefix(strings.TrimLeft(text, "= "), "no tests ran"):
		return testsFailed
	case isTitle(text):
		return title
	case hasPrefix(text, "E   ", "AssertionError", "Assertion ", "assertion ", "Failure/Error:", "expect(",
		"Failed asserting",
		"panic: ", "Assert.", "→ expected"):
		return assertion
	case hasPrefix(text, "ELIFECYCLE", "npm ERR! code", "npm error code", "npm error Lifecycle", "npm error command",
		"npm error path",
		"npm error workspace", "npm error location", "npm error A complete log", "error Command failed", "error: script ",
		"error: could not compile", "error: aborting", "error: test failed", "error: failed to push", "error: Recipe ",
		"FAILURE: Build failed", "BUILD FAILED", "Build FAILED", "** BUILD FAILED", "[INFO] BUILD FAILURE",
		"Failed to compile",
		"exit status ", "Traceback (most", "Error: Job ", "Error: Process completed", "ERROR: failed to solve",
		"husky - ",
		"collect2: ", "ninja: build stopped", "Halting VM with exit status", "== Compilation error", "error during build",
		"ERR_PNPM_RECURSIVE_RUN", "[ERROR] COMPILATION", "ERROR  run failed", "ERROR: command finished",
		"Error: Command failed",
		"Command failed", "error: fatalError", "error: emit-module"),
		hasPrefix(text, "make", "gmake") && strings.Contains(text, ": *** [") && strings.Contains(text, "] Error"):
		return complaint
	case hasPrefix(text, "** (", "✘ [ERROR]", "[ERROR] ", "ERR_", "CONFLICT (", "! [re", "fatal:", "FATAL", "error:",
		"error[",
		"Error:", "ERROR:", "ERROR ", "Error [", "npm ERR!", "npm error", "E: ", "Fatal error", "PHP Fatal",
		"Exception in thread",
		"Segmentation fault", "Type error:", "e: ", "Caused by: ", "fatal error", "error TS", "Uncaught ",
		"Command timed out", "command timed out", "vet: ", "Module not found: "):
		return diagnostic
	case hasPrefix(text, "Would reformat", "would reformat", "Diff in ", "unformatted: "), isMarkedFinding(text):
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
		hasSuffix(text, " ... FAILED", " ... FAIL", "<<< FAILURE!", "<<< ERROR!", " [FAIL]") ||
		strings.HasSuffix(text, " FAILED") && strings.Contains(text, " > ") && text[0] != '>'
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

// cutLocation parts a line that opens with FILE:LINE[:COLUMN], FILE(LINE,COLUMN) or LINE:COLUMN.
func cutLocation(text string) (file, message string, ok bool) {
	first, _, _ := strings.Cut(text, " ")
	skip := min(2, len(first)) // a drive letter
	if text != "" && isDigit(text[0]) {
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
	hasExtension := strings.Contains(strings.TrimLeft(file, "./"), ".") && !isDigit(file[len(file)-1])
	return file, message, hasExtension || hasSuffix(file, "Makefile", "makefile")
}

// hasColumn reports whether a line opens with a place that names a column, as compilers give and logs do not.
func hasColumn(text string) bool {
	file, message, ok := cutLocation(text)
	if !ok {
		return false
	}
	numbers := strings.FieldsFunc(text[len(file):len(text)-len(message)], func(r rune) bool { return r < '0' || r > '9' })
	return len(numbers) > 1
}

// isFunction reports whether a message is only the name in a stack frame, as "Shop.total/2".
func isFunction(message string) bool {
	return !strings.Contains(message, " ") && strings.Contains(message, "/") && isDigit(message[len(message)-1])
}

func byLocation(text string) sign {
	file, message, ok := cutLocation(text)
	switch {
	case !ok:
		return plain
	case hasPrefix(message, "warning", "Warning") || strings.Contains(message, "arning: "):
		return warning
	case message == "", hasPrefix(message, "note", "in ", "+0x", "#(", "(test)", "information"), isFunction(message):
		return noise
	case file == "", isMarkedFinding(message), hasPrefix(message, "lint/", "assist/", "C: ", "W: "):
		return finding
	case hasPrefix(message, "error", "fatal", "Error", "ERROR"):
		return diagnostic
	}
	return located
}

func byWords(text string) sign {
	switch {
	case hasPrefix(text, "====", "⎯⎯", "!!!!"), contains(text, " PASSED", " ... ok", " SKIPPED"),
		strings.Contains(text, "]") && contains(text, "[warning]", "[info]", "[debug]", "[INFO]"):
		return noise
	case strings.HasSuffix(text, "━") && contains(text, " format ━", " organizeImports ━"):
		return finding
	case strings.Contains(text, " panicked at "):
		return assertion
	case strings.Contains(text, "' is not recognized as "):
		return unstarted
	case !strings.Contains(text, ":") && !hasSuffix(text, "Error", "Exception"):
		return plain
	case contains(text, "Warning: ", " warning: "):
		return noise
	case isShellComplaint(text):
		return unstarted
	case namesException(text), contains(text, ": error: ", ": error ", ": Error: ", ": fatal error: ",
		"undefined reference to", ": *** "):
		return diagnostic
	}
	return plain
}

// isShellComplaint reports whether a line is the shell's own, as "sh: 1: vitest: not found".
func isShellComplaint(text string) bool {
	speaker, _, named := strings.Cut(text, ":")
	return named && shell.Among("sh bash zsh dash (eval)", shell.Program(speaker)) && !strings.Contains(text, "warning") ||
		hasSuffix(text, ": command not found")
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
