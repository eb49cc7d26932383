package prefilter

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Forms returns text as it is and, where they differ, with its accents composed and decomposed.
// Keyboards type the one, and macOS file names hold the other.
func Forms(text string) []string {
	forms := []string{text}
	for _, form := range []string{norm.NFC.String(text), norm.NFD.String(text)} {
		if !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return forms
}

// FoldedForms returns the Forms of text, folded.
func FoldedForms(text string) []string {
	forms := Forms(text)
	for i, form := range forms {
		forms[i] = FoldString(form)
	}
	return forms
}

// Phrases returns folded phrases of which a text holds one if it holds text in any of its Forms. Each costs a
// Filter a pass, so forms that share enough become one, with a Gap wherever they may differ.
func Phrases(text string) []string {
	const enough = 8 // letters and digits
	forms := FoldedForms(text)
	shared := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return Gap
		}
		return Fold(r)
	}, norm.NFC.String(text))
	if len(forms) == 2 && !strings.Contains(text, "\n") && len(strings.Join(Words(shared), "")) >= enough {
		return []string{shared}
	}
	return forms
}

// A Literal finds a fixed text, in any of its Forms, in decoded text.
type Literal struct {
	forms  [][]rune
	exact  bool
	starts [256]bool // the bytes that a match can begin with
}

// NewLiteral takes a text that is not empty. Unless exact, it is found in any case.
func NewLiteral(text string, exact bool) *Literal {
	l := &Literal{exact: exact}
	for _, form := range Forms(text) {
		if !exact {
			form = FoldString(form)
		}
		runes := []rune(form)
		l.forms = append(l.forms, runes)
		for _, r := range Cases(runes[0]) {
			l.starts[string(r)[0]] = true
		}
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
func (l *Literal) LengthAt(text string) int {
	for _, form := range l.forms {
		if length := l.lengthOf(form, text); length > 0 {
			return length
		}
	}
	return 0
}

func (l *Literal) lengthOf(form []rune, text string) (length int) {
	for _, want := range form {
		r, size := utf8.DecodeRuneInString(text[length:])
		if size == 0 || r != want && (l.exact || Fold(r) != want) {
			return 0
		}
		length += size
	}
	return length
}
