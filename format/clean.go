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
	unsafe := func(r rune) bool { return r != '\n' && r != '\t' && isControl(r) || r == utf8.RuneError }
	var out strings.Builder
	for {
		at := strings.IndexFunc(text, unsafe)
		if at < 0 && out.Len() == 0 {
			return text
		} else if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		text = text[at:]
		r, size := utf8.DecodeRuneInString(text)
		switch sequence := thread.ControlSequenceLength(text); {
		case sequence > 0:
			size = sequence
		case strings.HasPrefix(text, "\r\n"):
		case r < ' ':
			out.WriteRune('␀' + r)
		case r == utf8.RuneError:
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
		}
		text = text[size:]
	}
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
