package meaning

import (
	"cmp"
	"slices"
)

// A passage ends after passageWords, or sooner where they would take more than passageBytes.
const (
	passageWords = 64
	passageBytes = 1024
)

// An occurrence is a place in a text that counts for a term.
type occurrence struct {
	start, end int
	weight     float32
	term       uint8
}

// A stretch is one passage of a text.
type stretch struct {
	start, end  int
	words       int
	occurrences []occurrence
}

// eachPassage cuts a text into passages. The one that it passes lasts only for the call.
func (m *matcher) eachPassage(text string, visit func(*stretch)) {
	literals := m.literalsIn(text)
	s := &m.current
	*s = stretch{occurrences: s.occurrences[:0]}
	finish := func(next int) {
		for len(literals) > 0 && literals[0].start < next {
			s.occurrences, s.end = append(s.occurrences, literals[0]), max(s.end, literals[0].end)
			literals = literals[1:]
		}
		if s.words > 0 || len(s.occurrences) > 0 {
			visit(s)
		}
		*s = stretch{start: next, end: next, occurrences: s.occurrences[:0]}
	}
	var runStart, runEnd int // of the words that adjoin, as humps do
	for words := m.nextWords(text, 0); len(words) > 0; words = m.nextWords(text, runEnd) {
		for _, w := range words {
			if s.words == passageWords || w.end-s.start > passageBytes {
				finish(w.start)
			}
			if w.start != runEnd {
				runStart = w.start
			}
			s.words++
			s.end, runEnd = w.end, w.end
			if w.key == 0 {
				continue
			}
			for _, found := range m.lookup(text, w) {
				s.occurrences = append(s.occurrences, occurrence{w.start, w.end, found.weight, found.term})
			}
			if s.start <= runStart && runStart < w.start && m.initials[text[runStart]|0x20] {
				m.addRun(text, joined(text, runStart, w.end))
			}
		}
	}
	s.end = len(text)
	finish(len(text))
}

// addRun lets "github" find "GitHub".
func (m *matcher) addRun(text string, run word) {
	if !run.isPlain() {
		return
	}
	for _, found := range m.lookup(text, hashed(text, run)) {
		if found.weight == 1 && !found.compound {
			m.current.occurrences = append(m.current.occurrences, occurrence{run.start, run.end, 1, found.term})
		}
	}
}

func (q *question) literalsIn(text string) (found []occurrence) {
	for i := range q.literals {
		for start, end := range q.literals[i].Places(text) {
			found = append(found, occurrence{start, end, 1, uint8(len(q.words) + i)})
		}
	}
	slices.SortStableFunc(found, func(a, b occurrence) int { return cmp.Compare(a.start, b.start) })
	return found
}

// frequencies has for each term the count of its exact matches or, without any, the weight of the
// most similar word, which is less than 1.
type frequencies []float32

func (f frequencies) add(term int, weight float32) {
	if weight >= 1 && f[term] >= 1 {
		f[term] += weight
	} else {
		f[term] = max(f[term], weight)
	}
}

// exact returns the set of the terms that match exactly.
func (f frequencies) exact() (terms uint64) {
	for term, frequency := range f {
		if frequency >= 1 {
			terms |= 1 << term
		}
	}
	return terms
}

func (s *stretch) frequencies(terms int) frequencies {
	f := make(frequencies, terms)
	for _, o := range s.occurrences {
		f.add(int(o.term), o.weight)
	}
	return f
}
