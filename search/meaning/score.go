package meaning

import (
	"cmp"
	"slices"

	"clew/search/rank"
)

const (
	passageLengthEffect = 0.4 // BM25's b
	sessionLengthEffect = 0.75
	sessionShare        = 0.5
	similarityShare     = 0.5
	compared            = 100 // the best passages, which are compared with the whole question
)

// statistics describes a set of documents, which are passages or sessions.
type statistics struct {
	documents, words float64
	holders          []float64 // for each term, the documents that match it exactly
}

func newStatistics(terms int) statistics { return statistics{holders: make([]float64, terms)} }

func (s *statistics) add(words float64, f frequencies) {
	s.documents++
	s.words += words
	for term, frequency := range f {
		if frequency >= 1 {
			s.holders[term]++
		}
	}
}

func (s *statistics) merge(other *statistics) {
	s.documents += other.documents
	s.words += other.words
	for term, holders := range other.holders {
		s.holders[term] += holders
	}
}

// bm25 returns the function that scores a document. One of usual length that has each term once scores 1.
func (s *statistics) bm25(lengthEffect float64) func(words float64, f frequencies) float64 {
	rarities, sum := make([]float64, len(s.holders)), 0.0
	for term, holders := range s.holders {
		rarities[term] = rank.Rarity(holders, s.documents)
		sum += rarities[term]
	}
	meanWords := max(s.words/max(s.documents, 1), 1)
	return func(words float64, f frequencies) (score float64) {
		length := 1 - lengthEffect + lengthEffect*words/meanWords
		for term, frequency := range f {
			score += rarities[term] * rank.Saturated(float64(frequency)/length)
		}
		return score / sum
	}
}

// A pool holds the passages that may yet win, in bounded memory. Which those are is not certain
// before all statistics are known, so when it is full it keeps ten times more than will be
// compared, and the best few of every session. It is filled in the same order on every run.
type pool struct {
	passages []*passage
	added    int // bytes, since it was last pruned
	room     int
}

const (
	poolRoom       = 6 << 20
	passageSize    = 144 // bytes, without its text and frequencies
	keptLeaders    = 10 * compared
	keptPerSession = 3
)

func (p *pool) add(next *passage, soFar *statistics) {
	p.passages = append(p.passages, next)
	p.added += passageSize + len(next.text) + 4*len(next.frequencies)
	if p.added > p.room {
		p.prune(soFar)
	}
}

// sort scores the passages by themselves, and puts the best first.
func (p *pool) sort(s *statistics) {
	score := s.bm25(passageLengthEffect)
	for _, each := range p.passages {
		each.score.Passage = score(float64(each.words), each.frequencies)
	}
	slices.SortFunc(p.passages, func(a, b *passage) int {
		if order := cmp.Compare(b.score.Passage, a.score.Passage); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(b.unixMilli, a.unixMilli), cmp.Compare(a.ref, b.ref), cmp.Compare(a.number, b.number))
	})
}

func (p *pool) prune(s *statistics) {
	p.sort(s)
	kept, bySession := p.passages[:0], map[*session]int{}
	for i, each := range p.passages {
		if i >= keptLeaders {
			if bySession[each.session] >= keptPerSession {
				continue
			}
			each.text = ""
		}
		kept = append(kept, each)
		bySession[each.session]++
	}
	clear(p.passages[len(kept):])
	p.passages, p.added = kept, 0
}

// compareLeaders gives the best of the sorted passages their similarity. Copies in forks take one place.
func (q *question) compareLeaders(passages []*passage) {
	type key struct {
		event  uint64
		number int32
	}
	known, places := map[key]float64{}, 0
	for _, p := range passages {
		similarity, copied := known[key{p.identity, p.number}]
		if !copied && places < compared && p.text != "" {
			similarity = max(float64(q.direction.dot(q.directionOf(p.text))), 0)
			places++
			if p.identity != 0 {
				known[key{p.identity, p.number}] = similarity
			}
		}
		p.score.Similarity = similarityShare * similarity
	}
}
