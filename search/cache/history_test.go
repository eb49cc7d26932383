package cache

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"clew/reader"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
)

// A tally counts the ways in which the cache answered, so that a test cannot pass by scanning raw.
type tally struct {
	mutex sync.Mutex
	ways  map[string]int
}

type tallySource struct {
	*Index
	*tally
}

func (t *tally) observe(s *Index) search.CandidateSource { return tallySource{s, t} }

func (s tallySource) Candidates(ctx context.Context, found *catalog.Session, want *search.Request) []search.Candidate {
	way := "raw"
	if each := s.sessions[found]; each != nil && s.plan(want) != nil {
		if threads, sure := s.sift(ctx, each, want, s.plan(want)); sure {
			way = []string{"ruled out", "opened"}[min(len(threads), 1)]
			if each.row.transcript != each.transcript.hash() {
				way += " after an append"
			}
		}
	}
	s.tally.mutex.Lock()
	s.ways[found.Source.Name()+" "+way]++
	s.tally.mutex.Unlock()
	return s.Index.Candidates(ctx, found, want)
}

// randomAsk prefers the latest words, which the latest changes have brought or abandoned.
func (w *world) randomAsk() ask {
	word := func() string {
		return w.said[len(w.said)-1-w.IntN([]int{2, 12, 60, len(w.said)}[w.IntN(4)])]
	}
	a := ask{text: word()}
	switch w.IntN(10) {
	case 0:
		a.text = strings.ToUpper(a.text)
	case 1:
		a.text, a.syntax.CaseSensitive = "the "+a.text, true
	case 2:
		a.text, a.syntax.Regex = a.text+`|e\s+`+word(), true
	case 3:
		a.text = string([]rune(a.text)[1:3])
	}
	a.options.In = []search.Fields{0, 0, search.AllFields, search.Tools, search.Thinking | search.Compactions}[w.IntN(5)]
	a.options.Subagents, a.options.Selection.Abandoned, a.options.Context = w.IntN(4) == 0, w.IntN(2) == 0, w.IntN(2)
	if w.IntN(12) == 0 {
		a.options.Selection.Role, a.options.Selection.Extra = thread.User, true
	}
	return a
}

func TestRandomHistoriesGiveTheSameAnswers(t *testing.T) {
	ways := &tally{ways: map[string]int{}}
	t.Cleanup(func() {
		for _, way := range []string{
			"claude-code ruled out", "claude-code opened", "claude-code ruled out after an append", "claude-code opened after an append",
			"claude-code raw", "goose ruled out", "goose raw",
		} {
			if ways.ways[way] < 10 {
				t.Errorf("too few sessions were %s: %v", way, ways.ways)
			}
		}
	})
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed)
			w.build()
			var history []string
			for step := 0; step < 25 && !t.Failed(); step++ {
				changes, s := appends, w.logs[max(w.IntN(2*len(w.logs))-len(w.logs), 0)]
				if w.IntN(4) == 0 {
					changes = edits
				}
				name := slices.Sorted(maps.Keys(changes))[w.IntN(len(changes))]
				changes[name](w, s)
				for range 3 {
					w.agrees(w.randomAsk(), asItIs, ways.observe)
				}
				if step%4 == 0 {
					opensAlike(t, func() *Cache { return w.cache(reader.Ignore) }, reader.Options{Usage: step%8 == 0})
				}
				history = append(history, name)
				if w.IntN(5) == 0 {
					w.build()
					history = append(history, "build")
				}
			}
			if t.Failed() || len(w.troubles) > 0 {
				t.Errorf("after %q, with warnings %q", history, w.troubles)
			}
		})
	}
}

const seeds = 4

// Each of these makes old bytes into new text, or changes what an old event is.
func TestAnAppendThatChangesOldEvents(t *testing.T) {
	for _, c := range []struct {
		before, after string
		in            search.Fields
		was, is       int
	}{
		{"enqueue", "take from the queue", 0, 0, 1},
		{"spill", "name the spill", search.Tools, 0, 1},
		{"append", "rewind", 0, 1, 0},
		{"call", "answer", search.Commands, 1, 1},
	} {
		for i, length := range []string{"long", "short"} {
			t.Run(c.after+" "+length, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, 1)
				appends[c.before](w, w.logs[i])
				a := ask{text: w.said[len(w.said)-1], options: search.Options{Scope: search.Scope{In: c.in}}}
				was := w.agrees(a, asItIs, nil)
				appends[c.after](w, w.logs[i])
				if is := w.agrees(a, asItIs, nil); was != c.was || is != c.is {
					t.Errorf("%d hits and then %d, want %d and %d", was, is, c.was, c.is)
				}
			})
		}
	}
}

func TestEveryEventIsFoundInACopiedFile(t *testing.T) {
	w := newWorld(t, 2)
	for _, change := range []string{"subagent", "compact", "append"} {
		w.build()
		appends[change](w, w.logs[2])
	}
	w.remove(w.logs[1])
	w.build()
	f, err := mapFile(w.path(), w.cache(nil).rulesID())
	w.check(err)
	f.close()
	if len(f.segments) != 1 || w.status() != (Status{Ready, f.end, 7, 0, 0}) {
		t.Fatalf("%d segments, %+v", len(f.segments), w.status())
	}
	for i := range 60 {
		word := w.said[len(w.said)-1-i*i/3]
		if w.agrees(everywhere(word), asItIs, nil) == 0 && i < 5 {
			t.Errorf("no hit for %q", word)
		}
	}
}
