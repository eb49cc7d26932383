package outline

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"clew/thread"
)

// A Span is the characters from From up to To of an event's body, which is its text, or for a
// call its input followed by its result.
type Span struct{ From, To int }

// Spans rise and do not overlap. They are the value of --offset: "N" is all from N on.
type Spans []Span

const toTheEnd = 1<<31 - 1

// Whole is all of a body.
var Whole = Spans{{0, toTheEnd}}

// ParseSpans reads "N" or "N-M", or several of them parted by commas.
func ParseSpans(text string) (spans Spans, ok bool) {
	for part := range strings.SplitSeq(text, ",") {
		from, to, bounded := strings.Cut(part, "-")
		if !bounded {
			to = strconv.Itoa(toTheEnd)
		}
		start, err1 := strconv.ParseUint(from, 10, 31)
		end, err2 := strconv.ParseUint(to, 10, 31)
		if err1 != nil || err2 != nil || end <= start || len(spans) > 0 && int(start) < spans[len(spans)-1].To {
			return nil, false
		}
		spans = append(spans, Span{int(start), int(end)})
	}
	return spans, true
}

func (spans Spans) String() string {
	parts := make([]string, len(spans))
	for i, span := range spans {
		parts[i] = strconv.Itoa(span.From)
		if span.To != toTheEnd {
			parts[i] += "-" + strconv.Itoa(span.To)
		}
	}
	return strings.Join(parts, ",")
}

// A Body is the text of an event that a budget can shorten.
type Body struct {
	Terse bool // the mark for what is left out does not count it

	input, text   string
	inputLen, Len int // in characters; Len counts both
	// After KeepEnds, text lacks so many characters after so many.
	dropped, kept int
}

// BodyOf returns an event's body.
func BodyOf(e *thread.Event) *Body {
	b := &Body{text: e.Text}
	if e.Tool != nil {
		b.input = thread.InputText(e.Tool.Input)
		if e.Tool.Result != nil {
			b.text = e.Tool.Result.Text
		}
	}
	b.text = thread.Shown(b.text)
	b.inputLen = utf8.RuneCountInString(b.input)
	b.Len = b.inputLen + utf8.RuneCountInString(b.text)
	return b
}

// KeepEnds frees the memory of all but n characters at each end of a body that has no input. After that it can only
// be shortened, to at most n.
func (b *Body) KeepEnds(n int) {
	if b.input == "" && b.dropped == 0 && b.Len > 2*n && n > 0 {
		b.text = characters(b.text, 0, n, b.Len) + characters(b.text, b.Len-n, b.Len, b.Len)
		b.dropped, b.kept = b.Len-2*n, n
	}
}

// held returns where in what is kept a place of the body is.
func (b *Body) held(at int) int {
	if at > b.kept {
		return at - b.dropped
	}
	return at
}

// An Excerpt is a part of a body, with a mark wherever something is left out of it.
type Excerpt struct {
	Input, Text       string
	InputCut, TextCut bool
	Rest              Spans // what was asked for and is still to be shown
}

// Shorten returns at most n characters of the body. A text keeps its head and its tail, where
// failures and pending tasks are, and an input takes only what its result leaves, or a fifth.
func (b *Body) Shorten(n int) *Excerpt {
	textLen := b.Len - b.inputLen
	ofInput := min(b.inputLen, max(n-textLen, n/5))
	ofText := min(textLen, n-ofInput)
	var shown Spans
	var rest Spans
	for _, part := range []struct{ from, length, kept int }{{0, b.inputLen, ofInput}, {b.inputLen, textLen, ofText}} {
		end := part.from + part.length
		if part.kept == part.length {
			shown = append(shown, Span{part.from, end})
			continue
		}
		gap := Span{part.from + (part.kept+1)/2, end - part.kept/2}
		shown, rest = append(shown, Span{part.from, gap.From}, Span{gap.To, end}), append(rest, gap)
	}
	if len(rest) == 2 && rest[0].To == rest[1].From {
		rest = Spans{{rest[0].From, rest[1].To}}
	}
	return b.excerpt(shown, rest)
}

// Take returns the first n characters of the given spans of the body.
func (b *Body) Take(spans Spans, n int) *Excerpt {
	var shown, rest Spans
	for _, span := range spans {
		end := min(span.To, b.Len)
		taken := max(min(end-span.From, n), 0)
		n -= taken
		if taken > 0 {
			shown = append(shown, Span{span.From, span.From + taken})
		}
		if span.From+taken < end {
			rest = append(rest, Span{span.From + taken, span.To})
		}
	}
	return b.excerpt(shown, rest)
}

func (b *Body) excerpt(shown, rest Spans) *Excerpt {
	e := &Excerpt{Rest: rest}
	e.Input, e.InputCut = b.keepSpans(b.input, Span{0, b.inputLen}, shown)
	e.Text, e.TextCut = b.keepSpans(b.text, Span{b.inputLen, b.Len}, shown)
	return e
}

// keepSpans returns what spans keep of a text that takes up the given place in the body.
func (b *Body) keepSpans(text string, place Span, spans Spans) (kept string, cut bool) {
	var parts []string
	at := place.From
	skipTo := func(to int) {
		if to <= at {
			return
		}
		mark := "…"
		if !b.Terse {
			mark = fmt.Sprintf("[… %d chars omitted]", to-at)
		}
		parts, cut = append(parts, mark), true
	}
	for _, span := range spans {
		from, to := max(span.From, at), min(span.To, place.To)
		if from >= to {
			continue
		}
		skipTo(from)
		parts = append(parts, characters(text, b.held(from)-place.From, b.held(to)-place.From, b.held(place.To)-place.From))
		at = to
	}
	skipTo(place.To)
	return strings.Join(parts, "\n"), cut
}

// characters slices a text of the given length by characters, counting from its nearer end.
func characters(text string, from, to, length int) string {
	if length == len(text) {
		return text[from:to]
	}
	skip := func(at, n int) int {
		for ; n > 0; n-- {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
		}
		return at
	}
	if to < length {
		start := skip(0, from)
		return text[start:skip(start, to-from)]
	}
	start := len(text)
	for range to - from {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}
