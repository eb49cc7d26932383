package prefilter

import "unicode/utf8"

// A Literal finds a fixed text in decoded text.
type Literal struct {
	runes  []rune
	exact  bool
	starts [256]bool // the bytes that a match can begin with
}

// NewLiteral takes a text that is not empty. Unless exact, it is found in any case.
func NewLiteral(text string, exact bool) *Literal {
	if !exact {
		text = FoldString(text)
	}
	l := &Literal{runes: []rune(text), exact: exact}
	for _, r := range Cases(l.runes[0]) {
		l.starts[string(r)[0]] = true
	}
	return l
}

// Find returns the bounds of the first match in text, or -1 twice.
func (l *Literal) Find(text string) (start, end int) {
	for start := range len(text) {
		if l.starts[text[start]] {
			if length := l.LengthAt(text[start:]); length > 0 {
				return start, start + length
			}
		}
	}
	return -1, -1
}

// LengthAt returns the length of the match that text begins with, or 0.
func (l *Literal) LengthAt(text string) (length int) {
	for _, want := range l.runes {
		r, size := utf8.DecodeRuneInString(text[length:])
		if size == 0 || r != want && (l.exact || Fold(r) != want) {
			return 0
		}
		length += size
	}
	return length
}
