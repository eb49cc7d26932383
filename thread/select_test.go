package thread

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectingByKindAgreesWithCheck(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []Kind{Extra, Message, ToolCall, Compaction, Notice, Thinking}
	toss := func() bool { return random.IntN(2) == 0 }
	for range 500 {
		s := Selection{Abandoned: toss(), NoTools: toss(), NoCompactions: toss(), Thinking: toss(), Extra: toss()}
		if toss() {
			s.Kinds = kinds[random.IntN(len(kinds)):]
		}
		var thread Thread
		var want []int
		for i := range random.IntN(20) {
			entry := Entry{Kind: kinds[random.IntN(len(kinds))], Abandoned: toss()}
			thread.Entries = append(thread.Entries, entry)
			if admitted, _ := s.Check(&entry); admitted {
				want = append(want, i+1)
			}
		}
		if got, err := thread.Select(s); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%+v of %+v: got %v, %v; want %v", s, thread.Entries, got, err, want)
		}
	}
}
