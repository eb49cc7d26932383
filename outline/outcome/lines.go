package outcome

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const (
	reach   = 48 << 10 // how much of each end of a long output is read
	maxLine = 600      // bytes of a line that are read
)

// framing opens the lines that a client puts around a command's output.
var framing = [...]string{
	"Exit code", "Exit Code", "Process exited with code", "Process running with", "Command exited with code", "Wall time",
	"Command running in background", "Script completed", "Script failed", "Script running with", "Total output lines",
	"Shell cwd was reset", "(Bash completed with no output)", "(no output)", "Output too large", "Preview (first",
	"Chunk ID",
	"Original token count", "[Output truncated",
}

// A line is one line of output, with what it is a sign of.
type line struct {
	text string
	sign sign
}

// readLines returns the lines of an output that are not blank, without colours, framing, and the
// prefixes that task runners add.
func readLines(output string) []line {
	if len(output) > 2*reach {
		output = output[:reach] + "\n" + output[len(output)-reach:]
	}
	first, _, _ := strings.Cut(output[:min(len(output), maxLine/2)], "\n")
	if strings.Contains(first, `\n\n`) { // a hook's message, whose author escaped it twice
		output = strings.ReplaceAll(output, `\n`, "\n")
	}
	lines := make([]line, 0, strings.Count(output, "\n")+1)
	for text := range strings.Lines(output) {
		for part := range strings.SplitSeq(text, "\r") {
			part = tidy(part)
			if part != "" {
				lines = append(lines, line{part, classify(part)})
			}
		}
	}
	for i := 1; i < len(lines); i++ {
		if lines[i-1].sign == finding && hasPrefix(lines[i].text, "! ", "⚠ ", "i ", "ℹ ") {
			lines[i-1].sign = warning // its severity is on the line after its heading
		}
	}
	return lines
}

func tidy(text string) string {
	if strings.IndexByte(text, '\x1b') >= 0 {
		text = ansi.Strip(text)
	}
	text = strings.TrimSpace(text)
	if len(text) > maxLine {
		text = strings.ToValidUTF8(text[:maxLine], "")
	}
	if text == "" || text == "Output:" || hasPrefix(text, framing[:]...) || isTag(text) {
		return ""
	}
	return withoutPrefix(text)
}

// isTag reports whether a line is such as "<stdout>" or "<status>running</status>".
func isTag(text string) bool {
	return text[0] == '<' && text[len(text)-1] == '>' && !strings.Contains(text, ": ") && len(text) < 80
}

// withoutPrefix drops what a task runner, a container build or a box puts before each line.
func withoutPrefix(text string) string {
	first, rest, _ := strings.Cut(text, " ")
	switch {
	case text[0] == '[' && !hasPrefix(text, "[ERROR", "[error"):
		if _, after, closed := strings.Cut(text, "] "); closed && hasPrefix(strings.TrimLeft(after, " "), "|", "❌", "✅") {
			text = strings.TrimPrefix(strings.TrimLeft(after, " "), "|")
		}
	case first == "┃" || first == "│" || first == "╰─▶" || first == "├─▶":
		text = rest
	case text[0] == '#' && isNumber(first[1:]):
		if seconds, after, _ := strings.Cut(rest, " "); isNumber(strings.Replace(seconds, ".", "", 1)) {
			text = after
		}
	case isTaskPrefix(first):
		text = rest
	case strings.Contains(first, "-") && isDigit(first[len(first)-1]) && strings.HasPrefix(strings.TrimLeft(rest, " "), "|"):
		text = strings.TrimLeft(rest, " ")[1:] // a container's name
	case strings.Contains(first, "/") && hasPrefix(rest, "build: ", "test: ", "lint: ", "typecheck: "):
		_, text, _ = strings.Cut(rest, " ")
	}
	return strings.TrimSpace(text)
}

// isTaskPrefix reports whether a word is such as "web:build:".
func isTaskPrefix(word string) bool {
	name, task, _ := strings.Cut(word, ":")
	task, closed := strings.CutSuffix(task, ":")
	return closed && name != "" && task != "" && task[0] != ':' && strings.Trim(task, lowerCase+":-") == ""
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if text != "" && text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

func contains(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

const lowerCase = "abcdefghijklmnopqrstuvwxyz"

// partsWords reports whether a character is no part of a word.
func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// leadingNumber returns the number that text begins with, and how many digits it has.
func leadingNumber(text string) (number, digits int) {
	for ; digits < len(text) && isDigit(text[digits]); digits++ {
		number = min(number*10+int(text[digits]-'0'), 1<<24)
	}
	return number, digits
}

func isNumber(text string) bool {
	_, digits := leadingNumber(text)
	return digits > 0 && digits == len(text)
}
