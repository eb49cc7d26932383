package meaning

import (
	"cmp"
	"slices"
	"strings"

	"clew/thread"
)

// notablyNear is the weight from which a similar word is marked even where a better one counted.
const notablyNear = 0.25

// An Excerpt is a passage on one line. An ellipsis marks each cut.
type Excerpt struct {
	Text  string
	Marks []Mark // in order, and not overlapping

	question   *question
	whole      string // the text that it is cut from
	start, end int
}

// A Mark is the bounds of a word or phrase in an excerpt's Text, in bytes.
type Mark struct {
	Start, End int
	Similar    bool // it is only like a word of the question
}

func (q *question) excerpt(whole string, start, end int) Excerpt {
	e := Excerpt{question: q, whole: whole, start: start, end: end}
	e.Text = thread.OneLine(strings.ToValidUTF8(whole[start:end], ""), 2*passageBytes)
	if start > 0 {
		e.Text = "…" + e.Text
	}
	if end < len(whole) && !strings.HasSuffix(e.Text, "…") {
		e.Text += "…"
	}
	e.Marks = q.marks(e.Text)
	return e
}

// Masked cuts the excerpt again from its whole text as mask rewrites it, so that no part of a
// secret shows at a cut.
func (e Excerpt) Masked(mask func(string) string) Excerpt {
	masked := mask(e.whole)
	if masked == e.whole {
		return e
	}
	end := min(len(mask(e.whole[:e.end])), len(masked))
	start := min(len(mask(e.whole[:e.start])), end)
	return e.question.excerpt(masked, start, end)
}

func (q *question) marks(text string) (marks []Mark) {
	var all stretch
	newMatcher(q).eachPassage(text, func(s *stretch) { all.occurrences = append(all.occurrences, s.occurrences...) })
	slices.SortFunc(all.occurrences, func(a, b occurrence) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.weight, a.weight))
	})
	counted := all.frequencies(q.terms())
	for _, o := range all.occurrences {
		last := len(marks) - 1
		switch {
		case o.weight < notablyNear && o.weight < counted[o.term]:
		case last >= 0 && o.start < marks[last].End:
			marks[last].End = max(marks[last].End, o.end)
		default:
			marks = append(marks, Mark{o.start, o.end, o.weight < 1})
		}
	}
	return marks
}
