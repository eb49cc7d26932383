package meaning

import (
	"math/bits"
	"strings"
)

const (
	// unrelated is the cosine up to which two words have nothing to do with each other.
	unrelated = 0.3
	// mostNear keeps a similar word below one that is exact.
	mostNear = 0.999
	// A memo's slots double up to 1<<maxMemoBits. After that it is emptied whenever it fills.
	minMemoBits, maxMemoBits = 10, 18
)

// A match says what a word counts for one term.
type match struct {
	weight   float32 // 1 for the same stem, and less for a similar word
	term     uint8
	compound bool // the word is the query's name in camelCase, of which the term is a part
}

// A matcher compares words with a question's terms, each distinct word once. It is for one goroutine.
type matcher struct {
	*question
	slots    []slot // open addressing, by the top bits of the hash
	shift    int
	used     int
	matches  []match
	sum      vector
	initials [256]bool // of the terms' stems
	current  stretch
	batch    [2 * blockLength]hashedWord
	loaded   uint64 // only keeps the loads of nextWords from being dropped
}

type slot struct {
	hash     uint64 // never 0 in a used slot
	from, to uint32 // in matches
}

func newMatcher(q *question) *matcher {
	m := &matcher{question: q, slots: make([]slot, 1<<minMemoBits), shift: 64 - minMemoBits}
	for _, term := range q.words {
		m.initials[term.stem[0]] = true
	}
	if q.table != nil {
		m.sum = q.table.newVector()
	}
	return m
}

// nextWords returns some words from an offset on, and none after the last. They last until the next call.
// Their slots are loaded together, so that the lookups do not each wait for memory.
func (m *matcher) nextWords(text string, at int) []hashedWord {
	words := appendWords(m.batch[:0], text, at)
	for i := range words {
		m.loaded += m.slots[words[i].key>>(m.shift&63)].hash
	}
	return words
}

// lookup is compare for a plain word of a text, remembered. The result lasts until the next call.
func (m *matcher) lookup(text string, w hashedWord) []match {
	hash := w.key
	s := m.slotOf(hash)
	if s.hash == 0 {
		if 2*m.used >= len(m.slots) {
			m.makeRoom()
			s = m.slotOf(hash)
		}
		from := len(m.matches)
		m.matches = m.compare(m.matches, strings.ToLower(text[w.start:w.end]))
		*s = slot{hash, uint32(from), uint32(len(m.matches))}
		m.used++
	}
	return m.matches[s.from:s.to]
}

func (m *matcher) slotOf(hash uint64) *slot {
	i := int(hash >> m.shift)
	for m.slots[i].hash != hash && m.slots[i].hash != 0 {
		i = (i + 1) & (len(m.slots) - 1)
	}
	return &m.slots[i]
}

func (m *matcher) makeRoom() {
	old := m.slots
	if len(old) == 1<<maxMemoBits {
		clear(old)
		m.used, m.matches = 0, m.matches[:0]
		return
	}
	m.slots, m.shift = make([]slot, 2*len(old)), m.shift-1
	for _, s := range old {
		if s.hash != 0 {
			*m.slotOf(s.hash) = s
		}
	}
}

// compare appends what a lower-case word counts for each term that it matches.
func (m *matcher) compare(matches []match, word string) []match {
	var length float32
	if m.table != nil && isLetters(word) && !isStopWord(word) {
		clear(m.sum)
		m.table.add(m.sum, word)
		length = m.sum.length()
	}
	stem, parts := "", m.compounds[word]
	for i, term := range m.words {
		// Stemming is costly, and seldom changes the first letter.
		if stem == "" && word[0] == term.stem[0] {
			stem = stemOf(word)
		}
		switch {
		case stem == term.stem:
			matches = append(matches, match{weight: 1, term: uint8(i)})
			parts &^= 1 << i
		case length > 0 && parts&(1<<i) == 0:
			if near := (m.sum.dot(term.direction)/length - unrelated) / (1 - unrelated); near > 0 {
				matches = append(matches, match{weight: min(near, mostNear), term: uint8(i)})
			}
		}
	}
	for ; parts != 0; parts &= parts - 1 {
		matches = append(matches, match{weight: 1, term: uint8(bits.TrailingZeros64(parts)), compound: true})
	}
	return matches
}
