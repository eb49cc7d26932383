package rank

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnyTextIsARankedQuery(t *testing.T) {
	for query, want := range map[string]string{
		`Retry budget retry`:   "retry|budget",
		`"retry budget" ten*`:  "retry budget|ten*",
		`“retry bud”*`:         "retry bud*",
		`"retry budget`:        "retry|budget",
		`NOT (a OR b) AND -c:`: "not|a|or|b|and|c",
		`重试预算 v2の`:             "重试|试预|预算|v2|の",
		`* "" ->`:              `* "" ->`,
	} {
		var got []string
		for _, term := range ParseTerms(query) {
			got = append(got, term.Text+map[bool]string{true: "*"}[term.Prefix])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %s", query, got, want)
		}
	}
}

func TestTermsAreWholeWords(t *testing.T) {
	for _, row := range []struct {
		query, text string
		want        int
	}{
		{"cat", "cat, Cat; concat cats", 2},
		{"cat*", "cat concat cats", 2},
		{"budget", "retryBudget RETRY_BUDGET HTTPBudget budgetary", 3},
		{"pdf", "のPDFで", 1},
	} {
		got := 0
		for range ParseTerms(row.query)[0].Places(row.text) {
			got++
		}
		if got != row.want {
			t.Errorf("%s in %s: got %d, want %d", row.query, row.text, got, row.want)
		}
	}
}

func TestCountAgreesWithThePlainWay(t *testing.T) {
	pieces := []string{"a", "A", "ab", "k", "\u212a", "s", "ſ", "é", "É", "重", "试", "1", " ", " ", "_", `"`, "*", "\xff", "\ufffd"}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(n int) (text string) {
		for range n {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 5000 {
		query, text := some(8+32*random.IntN(2)), some(40)
		terms := ParseTerms(query)
		counter, got, want := NewCounter(terms), make([]float32, len(terms)), make([]float32, len(terms))
		if counter.Count(text, 1, got) != counter.CountPlainly(text, 1, want) || !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", query, text, got, want)
		}
	}
}

func TestBoundariesAgreeWithThePlainWay(t *testing.T) {
	pieces := []string{"", "a", "B", "1", " ", "_", "\x7f", "é", "É", "’", "重", "\xff"}
	for _, before := range pieces {
		for _, after := range pieces {
			text, at := before+after, len(before)
			if got, want := IsBoundary(text, at), isBoundaryByRunes(text, at); got != want {
				t.Errorf("between %q and %q: got %v", before, after, got)
			}
		}
	}
}
