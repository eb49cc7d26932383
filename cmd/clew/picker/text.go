package picker

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"clew/format"
	"clew/search"
)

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
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	query, _ := search.Compile(text, search.Syntax{}) // only a regular expression can be malformed
	return query
}
