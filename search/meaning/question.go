package meaning

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"clew/search/rank"
)

// A question is a query, read into terms. The words are numbered first and the literals after them.
type question struct {
	table    *Table // nil for stems alone
	words    []wordTerm
	literals []rank.Term // phrases, prefixes and other scripts, which match as in a ranked search
	required uint64      // the set of the quoted terms
	// compounds maps a name that the query has in camelCase to the set of the terms that it holds.
	compounds map[string]uint64
	direction vector // of the whole query
}

type wordTerm struct {
	stem      string
	direction vector
}

func (q *question) terms() int { return len(q.words) + len(q.literals) }

func parseQuestion(query string, table *Table) *question {
	q := &question{table: table, compounds: map[string]uint64{}}
	terms := rank.ParseTerms(query)
	for _, term := range terms {
		// Folding may leave an accented letter in upper case, where it would begin a hump.
		first := nextWord(strings.ToLower(term.Text), 0)
		if term.Quoted || term.Prefix || !first.isPlain() || first.kinds == 0 {
			q.literals = append(q.literals, term)
		}
	}
	var words []string
	for w := nextWord(query, 0); w.kinds != 0; w = nextWord(query, w.end) {
		if w.isPlain() && !strings.HasPrefix(query[w.end:], "*") && !slices.Contains(words, w.in(query)) {
			words = append(words, w.in(query))
		}
	}
	q.direction = q.directionOf(strings.Join(words, " "))
	// A question of stop words alone is asked as it stands.
	if telling := slices.DeleteFunc(slices.Clone(words), isStopWord); len(telling)+len(q.literals) > 0 {
		words = telling
	}
	words = words[:min(len(words), rank.MaxTerms-len(q.literals))]
	for _, text := range words {
		q.words = append(q.words, wordTerm{stemOf(text), q.directionOf(text)})
	}
	for i, literal := range q.literals {
		if literal.Quoted {
			q.required |= 1 << (len(q.words) + i)
		}
	}
	q.noteCompounds(query, words)
	return q
}

// noteCompounds lets "GitHub" find "github".
func (q *question) noteCompounds(query string, words []string) {
	var start, end int
	var parts uint64
	for w := nextWord(query, 0); w.kinds != 0; w = nextWord(query, w.end) {
		if w.start != end {
			start, parts = w.start, 0
		}
		end = w.end
		if term := slices.Index(words, w.in(query)); term >= 0 {
			parts |= 1 << term
		}
		if start < w.start {
			q.compounds[strings.ToLower(query[start:end])] = parts
		}
	}
}

// directionOf returns the sum of the vectors of a text's words, with the length 1. It is nil without a table.
func (q *question) directionOf(text string) vector {
	if q.table == nil {
		return nil
	}
	sum := q.table.newVector()
	for w := nextWord(text, 0); w.kinds != 0; w = nextWord(text, w.end) {
		if w.isPlain() && w.kinds&digit == 0 {
			q.table.add(sum, w.in(text))
		}
	}
	sum.normalize()
	return sum
}

func stemOf(word string) string {
	if !isLetters(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
