package search

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/thread"
)

func TestWhatIsSearched(t *testing.T) {
	store := newStore(t).add("a",
		"user: a fox in a prompt",
		"thinking: a fox in a thought",
		"assistant: a FOX in a reply",
		"bash: grep fox => nothing",
		"bash: ls => fox.txt",
		"read: /work/fox.go => package main",
		"refused: rm -r den => spare the fox",
		"user: <bash-input>cat fox</bash-input>",
		"user: a rewound fox", "assistant: ok", "rewind: 2",
		"picture: look",
		"compaction: the fox so far",
	)
	for _, row := range []struct {
		query string
		scope Scope
		want  string
	}{
		{"fox", Scope{}, "a#1 a#3 a#4 a#7 a#8"},
		{"fox", Scope{In: Messages}, "a#1 a#3 a#7"},
		{"fox", Scope{In: Commands}, "a#4 a#8"},
		{"fox", Scope{In: Tools}, "a#4 a#5 a#6 a#7"},
		{"fox", Scope{In: Thinking | Notices}, "a#2 a#8"},
		{"so far", Scope{In: Compactions}, "a#12"},
		{"rewound", Scope{In: AllFields}, ""},
		{"rewound", Scope{Selection: thread.Selection{Abandoned: true}}, "a#9"},
		// A selection implies its fields, and a role keeps its own part of a call.
		{"fox", Scope{Selection: thread.Selection{Tools: []string{"read"}}}, "a#6"},
		{"fox", Scope{Selection: thread.Selection{Errors: true}}, "a#7"},
		{"fox", Scope{Selection: thread.Selection{Kinds: []thread.Kind{thread.Thinking}}}, "a#2"},
		{"fox", Scope{Selection: thread.Selection{Role: thread.User}}, "a#1 a#7"},
		{"fox", Scope{Selection: thread.Selection{Role: thread.Assistant}}, "a#3 a#4"},
		{"den", Scope{Selection: thread.Selection{Role: thread.User}}, ""},
		// Neither placeholders nor the keys of an input are text.
		{"image", Scope{In: AllFields}, ""},
		{"file_path", Scope{In: AllFields}, ""},
	} {
		if hits, _ := store.run(row.query, Syntax{}, Options{Scope: row.scope}); store.brief(hits) != row.want {
			t.Errorf("%q in %+v: got %q, want %q", row.query, row.scope, store.brief(hits), row.want)
		}
	}
}

func TestHowMuchIsYielded(t *testing.T) {
	store := newStore(t).
		add("old", "user: fox 1", "assistant: two", "user: three", "assistant: four", "user: five", "assistant: fox 6").
		add("new", "user: fox 1", "bash: ls => x", "assistant: fox 3", "user: fox 4", "assistant: five")
	after := func(name string, ref int) thread.Address {
		return thread.Address{Session: store.found(name).HexID(), Ref: ref}
	}
	for _, row := range []struct {
		options Options
		want    string
	}{
		{Options{}, "new#1 new#3 new#4 old#1 old#6"},
		{Options{Limit: 2}, "new#1 new#3"},
		{Options{MaxCount: 1}, "new#1 old#1"},
		{Options{Context: 1}, "new#1 new#3 new#4 (new#5) old#1 (old#2) (old#5) old#6"},
		{Options{Context: 9, Scope: Scope{Session: store.found("old")}}, "old#1 (old#2) (old#3) (old#4) (old#5) old#6"},
		{Options{After: after("new", 3), Limit: 2}, "new#4 old#1"},
		{Options{After: after("new", 1), MaxCount: 2}, "new#3 old#1 old#6"},
		{Options{After: after("old", 1), Context: 1}, "(old#2) (old#5) old#6"},
	} {
		if hits, _ := store.run("fox", Syntax{}, row.options); store.brief(hits) != row.want {
			t.Errorf("%+v: got %q, want %q", row.options, store.brief(hits), row.want)
		}
	}
	if _, done := store.run("fox 6", Syntax{}, Options{After: after("new", 1)}); done.Err == nil {
		t.Error("continues after a thread that has no hit")
	}
}

func TestForksShowSharedEventsOnce(t *testing.T) {
	store := newStore(t).add("base", "user: fox", "assistant: fox").
		add("left", "fork: base", "user: fox").
		add("right", "fork: base", "user: hen").
		add("other", "user: fox")
	if hits, _ := store.run("fox", Syntax{}, Options{}); store.brief(hits) != "other#1 right#1 right#2 left#3" {
		t.Errorf("got %s", store.brief(hits))
	}
	// The worker stops at the shared hit, which then turns out not to count.
	if hits, _ := store.run("fox", Syntax{}, Options{MaxCount: 2}); store.brief(hits) != "other#1 right#1 right#2 left#3" {
		t.Errorf("with a count for each: got %s", store.brief(hits))
	}
}

func TestCurrentTurnIsLeftOut(t *testing.T) {
	store := newStore(t).
		add("plain", "user: fox", "assistant: hen", "user: find the fox", "bash: clew search fox => ").
		add("compacted", "user: fox", "assistant: fox", "compaction: so far", "bash: clew search fox => ")
	for name, want := range map[string]string{"plain": "plain#1 (plain#2), 2", "compacted": "compacted#1 compacted#2, 1"} {
		f := store.found(name)
		hits, done := store.run("fox", Syntax{}, Options{Scope: Scope{Session: f, Caller: f}, Context: 3})
		if got := fmt.Sprintf("%s, %d", store.brief(hits), done.OwnTurn); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

type countingSource struct{ sifted, opened atomic.Int64 }

func (c *countingSource) Candidates(ctx context.Context, f *catalog.Session, want *Request) []Candidate {
	c.sifted.Add(1)
	candidates := RawSource{}.Candidates(ctx, f, want)
	for i, candidate := range candidates {
		candidates[i].Open = func(ctx context.Context) (*catalog.Thread, error) {
			c.opened.Add(1)
			return candidate.Open(ctx)
		}
	}
	return candidates
}

func TestOnlyCandidatesAreOpened(t *testing.T) {
	store := newStore(t).add("a", "user: retry budget").add("b", "user: retry the budget").add("c", "user: so", "thinking: retry budget")
	var source countingSource
	store.run("retry budget", Syntax{}, Options{Scope: Scope{Candidates: &source}})
	if source.sifted.Load() != 3 || source.opened.Load() != 1 {
		t.Errorf("sifted %d and opened %d, want 3 and 1", source.sifted.Load(), source.opened.Load())
	}
}

func TestHitsPastTheMemoryBudgetAreLoadedAgain(t *testing.T) {
	const size = 64 << 10
	steps := make([]string, maxHeld/size+20)
	for i := range steps {
		steps[i] = fmt.Sprintf("user: fox %d %s", i, strings.Repeat("-", size))
	}
	var source countingSource
	hits, done := newStore(t).add("a", steps...).run("fox", Syntax{}, Options{Scope: Scope{Candidates: &source}})
	if len(hits) != len(steps) || source.opened.Load() != 2 || done.held.Load() != 0 {
		t.Fatalf("%d hits of %d, opened %d times, %d bytes still held", len(hits), len(steps), source.opened.Load(), done.held.Load())
	}
	for i, hit := range hits {
		if "user: "+hit.Event.Text != steps[i] || hit.Snippet.Match != "fox" {
			t.Errorf("hit %d is %.20q", i, hit.Event.Text)
		}
	}
}

var testWords = []string{"retry", "Budget", "écluse", "重试", "\u212aelvin", "a<b", `C:\tmp`, `"quoted"`, "x\ny", "😀", "tenant"}

func randomWords(random *rand.Rand, most int) string {
	words := make([]string, 1+random.IntN(most))
	for i := range words {
		words[i] = testWords[random.IntN(len(testWords))]
	}
	return strings.Join(words, " ")
}

func randomStore(t *testing.T, random *rand.Rand) *testStore {
	store := newStore(t)
	for i := range 8 {
		steps := []string{"user: " + randomWords(random, 4)}
		if i > 0 && random.IntN(3) == 0 {
			steps = append([]string{fmt.Sprint("fork: ", random.IntN(i))}, steps...)
		}
		for range random.IntN(20) {
			kind := []string{"user", "assistant", "assistant", "thinking", "bash", "read", "refused", "compaction"}[random.IntN(8)]
			steps = append(steps, kind+": "+randomWords(random, 4)+" => "+randomWords(random, 4))
			if kind == "user" && random.IntN(3) == 0 {
				steps = append(steps, "assistant: "+randomWords(random, 4), "rewind: 2", "user: again")
			}
		}
		store.add(fmt.Sprint(i), steps...)
	}
	return store
}

func describe(hits []*Hit) (lines []string) {
	for _, hit := range hits {
		lines = append(lines, fmt.Sprintf("%v %v %q", hit.Address(), hit.Match, hit.Snippet))
	}
	return lines
}

func TestTuningNeverChangesAnAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	store, found := randomStore(t, random), 0
	for range 150 {
		text, how := strings.ToUpper(randomWords(random, 2)), Syntax{}
		if random.IntN(4) == 0 {
			text, how = []string{`retry\s+budget`, `k\w+n.*tenant`, `^y|重.`, `(écluse|😀) (a<b|retry)`}[random.IntN(4)], Syntax{Regex: true}
		}
		options := Options{Context: random.IntN(3), MaxCount: random.IntN(4), Limit: random.IntN(2) * random.IntN(20)}
		options.In, options.Selection.Abandoned = Fields(random.IntN(int(AllFields)+1)), random.IntN(2) == 0
		plain := options
		plain.Plain = true
		options.Tuning = jsonl.Tuning{Workers: random.IntN(4), BufferSize: 16 << random.IntN(10), PartSize: 64 << random.IntN(10), WindowSize: 500 * random.IntN(3)}
		want, _ := store.run(text, how, plain)
		got, _ := store.run(text, how, options)
		found += len(want)
		if fmt.Sprint(describe(got)) != fmt.Sprint(describe(want)) {
			t.Fatalf("%q with %+v:\n got %q\nwant %q", text, options, describe(got), describe(want))
		}
		if len(want) > 0 && options.Limit == 0 {
			cut := random.IntN(len(want))
			options.After = want[cut].Address()
			if rest, _ := store.run(text, how, options); fmt.Sprint(describe(rest)) != fmt.Sprint(describe(want[cut+1:])) {
				t.Fatalf("%q with %+v:\n got %q\nwant %q", text, options, describe(rest), describe(want[cut+1:]))
			}
		}
	}
	if found < 500 {
		t.Errorf("only %d hits were compared", found)
	}
}
