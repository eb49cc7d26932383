package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"

	"clew/search/prefilter"
)

// Syntax says how the text of a query is read. The zero value is a literal that ignores case.
type Syntax struct {
	Regex, CaseSensitive bool
}

// A Query is what a search looks for. It is safe for concurrent use.
type Query struct {
	Text string
	Syntax

	find    func(text string) (start, end int)
	phrases []string // a matching text holds one of them
}

// ErrEmptyQuery says that there is nothing to look for.
var ErrEmptyQuery = errors.New("the query is empty")

// Compile checks a query. In a regular expression, ^ and $ match at the ends of each line.
func Compile(text string, how Syntax) (*Query, error) {
	if text == "" {
		return nil, ErrEmptyQuery
	}
	q := &Query{Text: text, Syntax: how}
	if !how.Regex {
		q.find, q.phrases = prefilter.NewLiteral(text, how.CaseSensitive).Find, prefilter.Phrases(text)
		return q, nil
	}
	flags, prefix := syntax.Perl&^syntax.OneLine, "(?m)"
	if !how.CaseSensitive {
		flags, prefix = flags|syntax.FoldCase, "(?mi)"
	}
	tree, err := syntax.Parse(text, flags)
	var pattern *regexp.Regexp
	if err == nil {
		source := prefix + text
		if addForms(tree) {
			source = tree.String()
		}
		pattern, err = regexp.Compile(source)
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("bad regular expression `%s`: %s at `%s`", text, fault.Code, fault.Expr)
	} else if err != nil {
		return nil, err
	}
	tree = tree.Simplify()
	q.phrases = phrasesOf(tree)
	run := requiredRun(tree)
	q.find = func(text string) (start, end int) {
		from := run.searchFrom(text)
		if from < 0 {
			return -1, -1
		}
		if match := pattern.FindStringIndex(text[from:]); match != nil {
			return from + match[0], from + match[1]
		}
		return -1, -1
	}
	return q, nil
}

// addForms lets each literal of an expression match in any Unicode form, and reports whether one has several.
func addForms(re *syntax.Regexp) (changed bool) {
	for _, sub := range re.Sub {
		changed = addForms(sub) || changed
	}
	forms := prefilter.Forms(string(re.Rune))
	if re.Op != syntax.OpLiteral || len(forms) == 1 {
		return changed
	}
	choice := syntax.Regexp{Op: syntax.OpAlternate}
	for _, form := range forms {
		choice.Sub = append(choice.Sub, &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune(form)})
	}
	*re = choice
	return true
}

// Find returns the bounds of the first match in text, or -1 twice.
func (q *Query) Find(text string) (start, end int) { return q.find(text) }

// Required returns the words without which the query cannot match.
func (q *Query) Required() Required { return requiredOf(q.phrases) }

// Required lists alternatives: a text can match only if it holds all the words of one of them, each
// perhaps within a longer word. Words are as prefilter.Words cuts them and prefilter.Fold folds
// them. An alternative without words rules nothing out.
type Required [][]string

func requiredOf(phrases []string) Required {
	required := make(Required, len(phrases))
	for i, phrase := range phrases {
		required[i] = prefilter.Words(phrase)
	}
	return required
}
