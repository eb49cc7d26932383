package format

import (
	"iter"
	"strings"
)

// A block is one line of a message's prose, or the content of a fence.
type block struct {
	text     string
	isCode   bool
	language string
}

// blocks parts a message, which is as a rule Markdown, into prose and code. An export writes each
// block anew, so a fence that the message leaves open, or markup in its prose, stays within it.
func blocks(message string) iter.Seq[block] {
	return func(yield func(block) bool) {
		var fence, language string
		codeStart, lineEnd := 0, 0
		for line := range strings.Lines(message) {
			lineStart := lineEnd
			lineEnd += len(line)
			marks, info := openingFence(strings.TrimSpace(line))
			more := true
			switch {
			case fence != "" && strings.HasPrefix(marks, fence) && info == "":
				more = yield(block{message[codeStart:lineStart], true, language})
				fence = ""
			case fence != "":
			case marks != "":
				fence, language, codeStart = marks, info, lineEnd
			default:
				more = yield(block{text: line})
			}
			if !more {
				return
			}
		}
		if fence != "" {
			yield(block{message[codeStart:], true, language})
		}
	}
}

// openingFence splits a line that is a code fence into its marks and what follows them.
func openingFence(line string) (marks, info string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}

// spans yields each stretch of a line's prose with the inline code that follows it, which after the last is "".
func spans(line string) iter.Seq2[string, string] {
	return func(yield func(prose, code string) bool) {
		for {
			before, rest, _ := strings.Cut(line, "`")
			code, after, closed := strings.Cut(rest, "`")
			if !closed || code == "" || strings.HasPrefix(after, "`") {
				yield(line, "")
				return
			}
			if !yield(before, code) {
				return
			}
			line = after
		}
	}
}
