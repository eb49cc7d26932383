package picker

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"clew/format"
	"clew/search"
	"clew/thread"
)

// A style is the parameters of an SGR sequence. Only the terminal's own palette is used, so that
// light and dark themes both work. Styles do not nest.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
	user    style = "1;36"
	agent   style = "1;35"
	matched style = "1;4;33"
)

func (s style) on(text string) string {
	if s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + ansi.ResetStyle
}

// pointer marks the line that the keys act on.
func pointer(here bool) string {
	if here {
		return cyan.on("▌") + " "
	}
	return "  "
}

// A line is one row of the screen, styled.
type line struct {
	text  string
	match bool // a match begins in it
}

// wrap cleans transcript text and breaks it into lines, marking what query, if not nil, finds.
func wrap(text string, width int, base style, query *search.Query) (lines []line) {
	text = strings.ReplaceAll(strings.Trim(format.Clean(text), "\n"), "\t", "    ")
	for paragraph := range strings.SplitSeq(text, "\n") {
		spans, at := findAll(paragraph, query), 0
		wrapped := paragraph
		if len(paragraph) > width {
			wrapped = ansi.Hardwrap(ansi.Wrap(paragraph, max(width, 2), ""), max(width, 2), true)
		}
		for part := range strings.SplitSeq(wrapped, "\n") {
			at += max(strings.Index(paragraph[at:], part), 0)
			for len(spans) > 0 && spans[0].end <= at {
				spans = spans[1:]
			}
			lines = append(lines, paint(part, at, spans, base))
			at = min(at+len(part), len(paragraph))
		}
	}
	return lines
}

// A span is the bytes of a match.
type span struct{ start, end int }

func findAll(text string, query *search.Query) (spans []span) {
	for at := 0; query != nil && at < len(text); {
		start, end := query.Find(text[at:])
		if end <= start {
			break
		}
		spans, at = append(spans, span{at + start, at + end}), at+end
	}
	return spans
}

// paint styles the part of a clean text that begins at an offset, given the text's matches in order.
func paint(part string, offset int, spans []span, base style) (painted line) {
	at := 0
	for _, s := range spans {
		if s.start-offset >= len(part) {
			break
		}
		if start, end := max(s.start-offset, at), min(s.end-offset, len(part)); start < end {
			painted.text += base.on(part[at:start]) + matched.on(part[start:end])
			painted.match, at = painted.match || s.start >= offset, end
		}
	}
	painted.text += base.on(part[at:])
	return painted
}

func texts(lines []line) []string {
	all := make([]string, len(lines))
	for i, l := range lines {
		all[i] = l.text
	}
	return all
}

// literal returns the query for some typed text, or nil if there is none.
func literal(text string) *search.Query {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	query, _ := search.Compile(text, search.Syntax{}) // only a regular expression can be malformed
	return query
}

// fill cuts or pads lines to a number of them.
func fill(lines []string, height int) []string {
	filled := make([]string, max(height, 0))
	copy(filled, lines)
	return filled
}

// cell cuts or pads a line to a width.
func cell(text string, width int) string { return format.Pad(format.Cut(text, width), width) }

// spread puts one text at each end of a line. The left one gives way.
func spread(left, right string, width int) string {
	return cell(left, max(width-format.Width(right)-1, 1)) + " " + right
}

func rule(width int) string { return faint.on(strings.Repeat("─", max(width, 0))) }

// dotted joins the parts that are not empty.
func dotted(parts ...string) string { return thread.JoinNonEmpty(" · ", parts...) }

// hints lays out pairs of a key and what it does. To fit, it drops those before the last.
func hints(width int, pairs ...string) string {
	var text string
	for i := 0; i < len(pairs); i += 2 {
		text += " " + bold.on(pairs[i]) + " " + faint.on(pairs[i+1]) + " "
	}
	if n := len(pairs); n > 2 && format.Width(text) > width {
		return hints(width, append(pairs[:n-4], pairs[n-2:]...)...)
	}
	return text
}

// age says in at most four cells how long ago something was.
func age(then, now time.Time) string {
	const day = 24 * time.Hour
	for _, unit := range []struct {
		name         string
		least, holds time.Duration
	}{
		{"y", 730 * day, 365 * day}, {"mo", 60 * day, 30 * day}, {"d", day, day}, {"h", time.Hour, time.Hour}, {"m", time.Minute, time.Minute},
	} {
		if since := now.Sub(then); since >= unit.least {
			return fmt.Sprintf("%d%s", since/unit.holds, unit.name)
		}
	}
	return "now"
}

// edit returns a typed line after a key.
func edit(text string, key tea.Key) string {
	switch key.String() {
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(text)
		return text[:len(text)-size]
	case "ctrl+w", "alt+backspace":
		return strings.TrimRightFunc(strings.TrimRight(text, " "), func(r rune) bool { return !unicode.IsSpace(r) })
	case "ctrl+u":
		return ""
	}
	return text + format.Clean(key.Text)
}

// tail returns the end of a typed line that fits a width.
func tail(text string, width int) string {
	if over := format.Width(text) - width; over > 0 {
		return ansi.TruncateLeft(text, over+1, "…")
	}
	return text
}

// motion returns how many lines a key moves by, or 0.
func motion(key string, page int) int {
	const far = 1 << 30
	switch key {
	case "up", "ctrl+p", "ctrl+k":
		return -1
	case "down", "ctrl+n", "ctrl+j":
		return 1
	case "pgup":
		return -max(page, 1)
	case "pgdown":
		return max(page, 1)
	case "home":
		return -far
	case "end":
		return far
	}
	return 0
}

// pagerKey turns the letters that pagers use into the keys that they stand for.
func pagerKey(key tea.Key) string {
	same := map[string]string{"k": "up", "j": "down", "b": "pgup", "space": "pgdown", "g": "home", "G": "end", "q": "esc", "h": "left", "l": "right"}
	if name, ok := same[key.String()]; ok {
		return name
	}
	return key.String()
}

// within returns the index nearest to i among n, or 0.
func within(i, n int) int { return max(min(i, n-1), 0) }

// scrolled returns the first of n rows to show so that the cursor's is among them.
func scrolled(top, cursor, n, height int) int {
	return max(min(max(top, cursor-height+1), cursor, n-height), 0)
}
