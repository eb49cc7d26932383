package format

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"clew/thread"
)

// isControl reports whether a terminal may act on r, or reorder the text around it.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// Clean returns transcript text as it is safe to print: valid UTF-8, without colour and cursor
// sequences, and with every other control but tab and newline made visible.
func Clean(text string) string {
	text = thread.Shown(text)
	if indexUnsafe(text) < 0 {
		return text
	}
	return thread.Concat(func(add func(string)) {
		rest := text
		for at := indexUnsafe(rest); at >= 0; at = indexUnsafe(rest) {
			add(rest[:at])
			shown, size := visible(rest[at:])
			add(shown)
			rest = rest[at+size:]
		}
		add(rest)
	})
}

// indexUnsafe returns the place of the first character that Clean replaces, or -1.
func indexUnsafe(text string) int {
	for at, r := range text {
		if ' ' <= r && r <= '~' || r == '\n' || r == '\t' {
			continue
		}
		if isControl(r) || r == utf8.RuneError {
			return at
		}
	}
	return -1
}

// visible returns what is shown for the unsafe character or sequence that a text begins with, and the size of that.
func visible(text string) (shown string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch sequence := thread.ControlSequenceLength(text); {
	case sequence > 0:
		return "", sequence
	case strings.HasPrefix(text, "\r\n"):
		return "", size
	case r < ' ':
		return string('␀' + r), size
	case r == utf8.RuneError:
		return string(r), size
	}
	return fmt.Sprintf("<U+%04X>", r), size
}

// Line returns text cleaned and on one line, its white space collapsed.
func Line(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }

// Squeeze is Line cut to a number of display cells, the last of them an ellipsis.
func Squeeze(text string, width int) string { return Cut(Line(text), width) }

// Cut shortens a clean line to a number of display cells, the last of them an ellipsis.
func Cut(line string, width int) string {
	if Width(line) <= width {
		return line
	}
	return ansi.Truncate(line, max(width, 1), "…")
}

// Width returns the display cells of a clean line.
func Width(line string) int { return ansi.StringWidth(line) }

// Pad fills a clean line with spaces to a number of display cells.
func Pad(line string, width int) string {
	return line + strings.Repeat(" ", max(width-Width(line), 0))
}

// frameTags are the tags that read's output is made of.
var frameTags = []string{"user", "assistant", "tool", "compaction", "notice", "thinking", "extra", "input", "result"}

// Framed is Clean for text that stands between our tags. Where it holds one of them, the "<"
// becomes "&lt;". Other markup is left alone, so that code can be copied.
func Framed(text string) string {
	parts := strings.Split(Clean(text), "<")
	var out strings.Builder
	out.WriteString(parts[0])
	for _, part := range parts[1:] {
		if isFrameTag(part) {
			out.WriteString("&lt;")
		} else {
			out.WriteByte('<')
		}
		out.WriteString(part)
	}
	return out.String()
}

func isFrameTag(afterBracket string) bool {
	name, closing := strings.CutPrefix(afterBracket, "/")
	for _, tag := range frameTags {
		if len(name) >= len(tag) && strings.EqualFold(name[:len(tag)], tag) {
			rest := strings.TrimLeft(name[len(tag):], " \t\n")
			return strings.HasPrefix(rest, ">") || strings.HasPrefix(rest, "entry=") || closing && len(rest) < len(name)-len(tag)
		}
	}
	return false
}
