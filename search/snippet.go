package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"clew/thread"
)

// The lengths of a snippet's parts, in characters.
const (
	snippetLead  = 60
	snippetMatch = 200
	snippetTrail = 100
)

// A Snippet is a match with some text around it, on one line. An ellipsis marks each cut.
type Snippet struct {
	Before, Match, After string

	whole      string // the text that it is cut from
	start, end int    // of the match in that
}

func (s Snippet) String() string { return s.Before + s.Match + s.After }

// Clip shortens a snippet to about n characters, of which the match has first choice.
func (s Snippet) Clip(n int) Snippet {
	if utf8.RuneCountInString(s.String()) <= n {
		return s
	}
	s.Match = squeeze(s.Match, n)
	n -= utf8.RuneCountInString(s.Match)
	if before := []rune(s.Before); len(before) > n/3 {
		s.Before = "…" + string(before[len(before)-max(n/3, 0):])
	}
	s.After = squeeze(s.After, max(n-utf8.RuneCountInString(s.Before), 1))
	return s
}

// SnippetAt returns the snippet for text[start:end].
func SnippetAt(text string, start, end int) Snippet {
	from := start
	for range snippetLead {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	before := text[from:start]
	if from > 0 {
		if space := strings.IndexFunc(before, unicode.IsSpace); space >= 0 && space < snippetLead/4 {
			before = before[space:]
		}
		before = "…" + strings.TrimLeftFunc(before, unicode.IsSpace)
	}
	return Snippet{
		Before: strings.TrimLeft(squeeze(before, snippetLead+2), " "),
		Match:  squeeze(text[start:end], snippetMatch),
		After:  strings.TrimRight(squeeze(text[end:], snippetTrail), " "),
		whole:  text, start: start, end: end,
	}
}

// snippetOf returns the beginning of an event that is shown without a match.
func snippetOf(e *thread.Event) Snippet {
	return Snippet{After: thread.OneLine(e.Text, snippetLead+snippetTrail), whole: e.Text}
}

// Masked cuts the snippet again from its whole text as mask rewrites it, so that no part of a
// secret shows at a cut. A match within a secret moves to the mark that stands for that.
func (s Snippet) Masked(mask func(string) string, mark string) Snippet {
	masked := mask(s.whole)
	switch {
	case masked == s.whole:
		return s
	case s.end == 0:
		return snippetOf(&thread.Event{Text: masked})
	}
	match, at := s.whole[s.start:s.end], min(len(mask(s.whole[:s.start])), len(masked))
	if !strings.HasPrefix(masked[at:], match) {
		match = mark
		at = strings.LastIndex(masked[:min(at+len(mark), len(masked))], mark)
		if at < 0 {
			at = strings.Index(masked, mark)
		}
	}
	return SnippetAt(masked, at, at+len(match))
}

// squeeze is thread.OneLine, but keeps a space at an end that had any.
func squeeze(text string, limit int) string {
	line := thread.OneLine(text, limit)
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.IsSpace(last) && line != "" && !strings.HasSuffix(line, "…") {
		line += " "
	}
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsSpace(first) {
		line = " " + line
	}
	return line
}
