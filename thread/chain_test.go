package thread

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A chain is written as words. "p3<a2" is the record p3 with the parent a2; "p3<" is a root, and a
// bare "p3" follows the word before it. The letter gives the kind: prompt, answer, result, boundary,
// x for passing, decoy. "@7" is its time, "?" makes it unlinked, "+p3" queues the text of p3, "-p3"
// withdraws it, and "|" starts the next file.
//
// The result lists the records kept, with (abandoned) ones in brackets, "~" for a gap, and "!"
// after those on a side branch.
func rebuild(written string) string {
	id := func(name string) (id uint64) {
		for _, c := range name {
			id = id<<8 | uint64(c)
		}
		return id
	}
	kinds := map[byte]LinkKind{'p': Prompt, 'a': Step, 'r': Step, 'b': Boundary, 'x': Passing, 'd': Decoy}
	chain := NewChain(0)
	var kept []string
	var previous string
	for word := range strings.FieldsSeq(written) {
		switch word[0] {
		case '|':
			chain.NextFile()
		case '+':
			chain.Enqueue(id(word[1:]))
		case '-':
			chain.Withdraw(id(word[1:]))
		default:
			word, unlinked := strings.CutSuffix(word, "?")
			word, at, _ := strings.Cut(word, "@")
			name, parent, named := strings.Cut(word, "<")
			if !named && !unlinked {
				parent = previous
			}
			millis, _ := strconv.ParseInt(at, 10, 64)
			if chain.Add(Link{ID: id(name), Parent: id(parent), Text: id(name), UnixMilli: millis, Kind: kinds[name[0]], Type: name[0], Unlinked: unlinked, IsReply: name[0] == 'a'}) {
				kept = append(kept, name)
			}
			previous = name
		}
	}
	branches := chain.Branches()
	for i := range kept {
		if slices.Contains(branches.Gaps, i) {
			kept[i] = "~" + kept[i]
		}
		if branches.Abandoned[i] {
			kept[i] = "(" + kept[i] + ")"
		}
		if branches.Side != nil && branches.Side[i] {
			kept[i] += "!"
		}
	}
	return strings.Join(kept, " ")
}

func TestChain(t *testing.T) {
	for _, c := range [][2]string{
		{"", ""},
		{"p1 x1 a1 p2 a2", "p1 x1 a1 p2 a2"},
		{"p1? a1? p2?", "p1 a1 p2"},

		// Rewinds.
		{"p1 a1 p2 x2 a2 p3<a1 a3", "p1 a1 (p2) (x2) (a2) p3 a3"},
		{"p1 a1 x1 p2 a2 x3<a1 p3", "p1 a1 x1 (p2) (a2) x3 p3"},
		{"p1 a1 p2< a2", "(p1) (a1) p2 a2"},
		{"p1 a1 p2 a2 p3<a1 a3 p4<a1", "p1 a1 (p2) (a2) (p3) (a3) p4"},
		{"p1 a1 p2 a2 p3 p4<a2 p5<a1", "p1 a1 (p2) (a2) (p3) (p4) p5"},
		{"p1 a1 p2 a2 b1<a1 a3", "p1 a1 (p2) (a2) b1 a3"},
		{"p1 a1 p2 b1 a2 p3<a1", "p1 a1 (p2) (b1) (a2) p3"},

		// Forks that are no rewinds: parallel calls, progress, a caveat, a prompt that waited.
		{"p1 a1 a2 a3<a1 a4<a2 a5", "p1 a1 a2 a3 a4 a5"},
		{"p1 a1 x1<p1 p2<a1 a2 x2<p1", "p1 a1 x1 p2 a2 x2"},
		{"d1 p1 p2 a2 p3<d1 a3", "d1 p1 p2 a2 p3 a3"},
		{"p1 a1 +p3 p2 a2 p3<a1", "p1 a1 p2 a2 p3"},
		{"p1 a1 p2 a2 +p3 p3<a1", "p1 a1 (p2) (a2) p3"},
		{"p1 +p3 -p3 a1 p2 a2 p3<a1", "p1 a1 (p2) (a2) p3"},

		// Parents that are missing, later, or the record itself.
		{"p1<a0 a1", "p1 a1"},
		{"p1 a1 p2<a9 a2 p3 p4<a2", "p1 a1 ~p2 a2 (p3) p4"},
		{"p1 x2<x1 x1<p1 a1<x2", "p1 x2 x1 a1"},
		{"p1 a1<a1 p2<a2 a2", "p1 ~a1 ~p2 a2"},
		{"p1 a1 p2<a3 a2 p3 a3", "p1 a1 ~p2 a2 p3 a3"},
		{"p1 a1 b1< a2 b2<a9 a3 b3<a4 a4", "p1 a1 b1 a2 b2 a3 b3 a4"},

		// Copies, under the same ids and under new ones.
		{"p1 a1 p2 a2 p1< a1 p3 a3", "p1 a1 p2 a2 p3 a3"},
		{"p1 a1 p2 a2 p1< a1 x1 b1 a3", "p1 a1 p2 a2 x1 b1 a3"},
		{"p1 a1 b1 a2 | b1<a1 a2 a1 p2<a2", "p1 a1 b1 a2 p2"},
		{"p1 a1 p2 a2 | p1< a1 p3", "p1 a1 (p2) (a2) p3"},
		{"p1@1 a1@2 a2@3 p2<@1 a3@3 p3@4", "p1 a1 a2 p3"},
		{"p1@1 a1@2 p2@3 a2@4 p5<@1 a5@2 p6@3 a6@4 p7@5 p8<a5@6", "p1 a1 (p2) (a2) (p7) p8"},
		{"p1@1 a1@2 p2<@3 a2@2", "(p1) (a1) p2 a2"},

		// Two writers.
		{"p1 a1 p2 p3<a1 a2<p2 a3<p3 p4<a2 p5<a3", "p1 a1 p2! p3 a2! a3 p4! p5"},
		{"p1 a1 p2 p3<a1 a2<p2 a3<p3", "p1 a1 p2! p3 a2! a3"},
		{"p1 a1 p2 a2 p3<a1 r2<a2 a3<p3", "p1 a1 (p2) (a2) p3 (r2) a3"},
		{"p1 a1 p2 p3<a1 a3 a2<p2", "p1 a1 p2 p3! a3! a2"},
	} {
		if got := rebuild(c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

// The table and the shortcuts agree with a plain map, and the end of a thread is never hidden.
func TestChainOfAnyLinks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The ids collide in the table's low bits.
		id := rapid.Map(rapid.Uint64Range(0, 40), func(n uint64) uint64 { return n << 3 })
		chain, seen, last := NewChain(rapid.IntRange(0, 9).Draw(t, "capacity")), map[uint64]bool{}, -1
		for range rapid.IntRange(0, 80).Draw(t, "records") {
			link := Link{ID: id.Draw(t, "id"), Parent: id.Draw(t, "parent"), Kind: LinkKind(rapid.IntRange(0, int(Boundary)).Draw(t, "kind"))}
			isNew := chain.Add(link)
			if isNew == seen[link.ID] {
				t.Fatalf("id %d: new is %v", link.ID, isNew)
			}
			seen[link.ID] = link.ID != 0
			if isNew && link.Kind >= Step {
				last = chain.Len() - 1
			}
		}
		if last >= 0 && chain.Branches().Abandoned[last] {
			t.Fatalf("the last step, %d, is abandoned", last)
		}
	})
}
