package meaning

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"clew/reader/agents/claude"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/search"
	"clew/thread"
)

// storeOf writes sessions 0, 1 and so on, each a day newer. A session is messages parted by "|", the
// person's and the agent's in turn. One after "=" is shared with the other sessions that have it, and
// one after "<" takes the place of the two before it.
func storeOf(t *testing.T, sessions ...string) *catalog.Catalog {
	files := map[string]string{}
	for i, session := range sessions {
		id, parents := fmt.Sprintf("%08d-0000-4000-8000-000000000000", i), []string{"null"}
		for j, text := range strings.Split(session, "|") {
			uuid, role := fmt.Sprintf(`"%d-%d"`, i, j), [2]string{"user", "assistant"}[j%2]
			if strings.HasPrefix(text, "=") {
				uuid = fmt.Sprintf(`"shared-%d"`, j)
			} else if strings.HasPrefix(text, "<") {
				parents = parents[:len(parents)-2]
			}
			files[".claude/projects/-shop/"+id+".jsonl"] += fmt.Sprintf(
				`{"type":%q,"uuid":%s,"parentUuid":%s,"sessionId":%q,"cwd":"/shop","timestamp":%q,`+
					`"message":{"role":%[1]q,"content":[{"type":"text","text":%[6]q}]}}`+"\n",
				role, uuid, parents[len(parents)-1], id, time.Date(2026, 1, 1+i, 0, 0, j, 0, time.UTC).Format(time.RFC3339),
				strings.TrimLeft(text, "=<"))
			parents = append(parents, uuid)
		}
	}
	return readertest.Catalog(t, claude.New(), readertest.WriteHome(t, files))
}

// brief prints results as "SESSION#REF+FORKS: marked ~similar".
func brief(ranking Ranking) string {
	var lines []string
	for _, r := range ranking.Results {
		line := fmt.Sprintf("%c#%d%s:", r.Session.ID[7], r.Event.Ref, strings.Repeat("+", r.Forks))
		for _, mark := range r.Excerpt.Marks {
			line += map[bool]string{false: " ", true: " ~"}[mark.Similar] + r.Excerpt.Text[mark.Start:mark.End]
		}
		lines = append(lines, line)
	}
	if ranking.Weak {
		lines = append(lines, "weak")
	}
	return strings.Join(lines, "; ")
}

func TestSearch(t *testing.T) {
	_, table := installTiny(t, "I8")
	near, stems, hash := Options{Table: table}, Options{}, strings.Repeat("3f", 20)
	for _, row := range []struct {
		query    string
		options  Options
		sessions []string
		want     string
	}{
		{"delete the car", near, []string{"so|remove the auto", "a file"}, "0#2: ~remove ~auto"},
		{"delete the car", near, []string{"delete a car", "remove a auto"}, "0#1: delete car; 1#1: ~remove ~auto"},
		{"delete the car", stems, []string{"deleting cars", "remove the auto"}, "0#1: deleting cars"},
		{`"red car" delete`, near, []string{"a red car, remove it", "delete car red"}, "0#1: red car ~remove"},
		{`"red car" "blue sky"`, stems, []string{"red car|blue sky", "red car blue"}, "0#2: blue sky"},
		{"重试预算", near, []string{"设置重试预算。", "其他"}, "0#1: 重试预算"},
		{"ОШИБКА", near, []string{"это ошибка", "ошибки нет"}, "0#1: ошибка"},
		{"github", stems, []string{"on GitHub", "git"}, "0#1: GitHub"},
		{"GitHub", stems, []string{"on github", "so"}, "0#1: github"},
		{"budg*", stems, []string{"retryBudget", "bud"}, "0#1: Budg"},
		{hash, stems, []string{"at " + hash, "3f"}, "0#1: " + hash},
		{"->", stems, []string{"a -> b", "b"}, "0#1: ->"},
		{"how", stems, []string{"how so", "so"}, "0#1: how"},
		{"fox", stems, []string{"=fox|a", "=fox|b"}, "1#1+: fox"},
		{"fox", stems, []string{"so|ok|fox|ok|<hen|ok"}, ""},
		{"fox hen", stems, []string{"fox " + strings.Repeat("pad ", 70) + "hen foxes"}, "0#1: hen foxes"},
		{"fox eats seven blue pears", stems, []string{"a fox", "a hen"}, "0#1: fox; weak"},
		{"fox", Options{RankOptions: search.RankOptions{Limit: 1}}, []string{"fox", "fox"}, "1#1: fox"},
		{"fox", Options{RankOptions: search.RankOptions{HalfLife: time.Hour}}, []string{"fox", "fox pad"}, "1#1: fox; 0#1: fox"},
		{"fox", stems, []string{"fox", "fox pad"}, "0#1: fox; 1#1: fox"},
	} {
		ranking, err := Search(t.Context(), storeOf(t, row.sessions...), row.query, row.options)
		if got := brief(ranking); err != nil || got != row.want {
			t.Errorf("%s in %q: got %q, %v; want %q", row.query, row.sessions, got, err, row.want)
		}
	}
}

func TestContinuingAndTheCallersTurn(t *testing.T) {
	store := storeOf(t, "fox", "fox", "so|ok|fox")
	var options Options
	options.Caller = store.All(t.Context())[slices.IndexFunc(store.All(t.Context()), func(s *catalog.Session) bool { return s.Location.ID[7] == '2' })]
	first, err := Search(t.Context(), store, "fox", options)
	if got := brief(first); err != nil || got != "1#1: fox; 0#1: fox" || first.OwnTurn != 1 {
		t.Fatalf("got %q, %d in the caller's turn, %v", got, first.OwnTurn, err)
	}
	options.After = thread.Address{Session: first.Results[0].Session.HexID, Ref: 1}
	rest, err := Search(t.Context(), store, "fox", options)
	if got := brief(rest); err != nil || got != "0#1: fox" {
		t.Errorf("after the first: got %q, %v", got, err)
	}
}

func TestMaskingLeavesNoPartOfASecret(t *testing.T) {
	whole := "the fox has key-one-two and more"
	cut := parseQuestion("fox", nil).excerpt(whole, 0, strings.Index(whole, "-two"))
	masked := cut.Masked(strings.NewReplacer("key-one-two", "***").Replace)
	if strings.Contains(masked.Text, "key") || !slices.Equal(masked.Marks, []Mark{{4, 7, false}}) {
		t.Errorf("got %q, %v", masked.Text, masked.Marks)
	}
}

func TestWordsAgreeWithThePlainWay(t *testing.T) {
	pieces := []string{"a", "bc", "D", "EF", "1", " ", "_", "é", "É", "’", "重", "\xff", "lowercase", "z", "`", "{"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := ""
		for range 12 {
			text += pieces[random.IntN(len(pieces))]
		}
		for at, more := 0, true; more; {
			got, want := nextWord(text, at), nextWordByRunes(text, at)
			if got != want {
				t.Fatalf("%q from %d: got %v, want %v", text, at, got, want)
			}
			at, more = want.end, want.kinds != 0
		}
	}
}

func TestBlocksOfWordsAgreeWithSingleOnes(t *testing.T) {
	pieces := []string{"a", " ", "bc", "D", "EF", "1", "_", "lowercase", "z", "Z", "09", "`{@[/:", strings.Repeat("x", 70), "é", "É", "’", "重", "\xff"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		text, kinds := "", 1+random.IntN(len(pieces))
		for range random.IntN(150) {
			text += pieces[random.IntN(kinds)]
		}
		var want []hashedWord
		for w := nextWordByRunes(text, 0); w.kinds != 0; w = nextWordByRunes(text, w.end) {
			want = append(want, hashed(text, w))
		}
		if got := appendWords(make([]hashedWord, 0, len(text)+blockLength), text, 0); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAWordHasOneHashInAnyCaseAndPlace(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz012345"
	lengths := map[uint64]int{}
	for length := 1; length <= maxWordLength; length++ {
		text := letters[:length]
		want := word{end: length}.hashIn(text)
		if got := (word{start: 2, end: 2 + length}).hashIn("x " + strings.ToUpper(text) + " and more"); got != want {
			t.Errorf("%s has two hashes", text)
		}
		if other, taken := lengths[want]; taken {
			t.Errorf("%s has the hash of %s", text, letters[:other])
		}
		lengths[want] = length
	}
}

func TestTheMemoAgreesWithComparingAndIsBounded(t *testing.T) {
	m := newMatcher(parseQuestion("7 99 200000", nil))
	for i := range 300_000 {
		text := fmt.Sprint(i % 250_000)
		if got, want := m.lookup(text, m.nextWords(text, 0)[0]), m.compare(nil, text); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", text, got, want)
		}
	}
	if len(m.slots) != 1<<maxMemoBits {
		t.Errorf("got %d slots", len(m.slots))
	}
}

func TestAFullPoolKeepsTheWinners(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	words := strings.Fields("delete remove car auto file fox hen pad pad pad pad pad")
	sessions := make([]string, 9)
	for i := range sessions {
		for range 400 {
			for range 1 + random.IntN(20) {
				sessions[i] += words[random.IntN(len(words))] + " "
			}
			sessions[i] += "|"
		}
	}
	_, table := installTiny(t, "I8")
	store := storeOf(t, sessions...)
	within := func(room int) (scores []Score) {
		r := &run{question: parseQuestion("delete the fox car", table), room: room}
		r.scan = search.NewScan(store, search.Scope{}, []string{""})
		for _, w := range r.winners(t.Context(), -1, new(int)) {
			scores = append(scores, w.score)
		}
		return scores
	}
	if got, want := within(20_000), within(poolRoom); len(want) != len(sessions) || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
