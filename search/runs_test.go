package search

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestAnExpressionFindsWhatItWouldWithoutItsRun(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	several := func(most int, parts ...string) (text string) {
		for range 1 + random.IntN(most) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	matched := 0
	for range 1500 {
		pattern := several(4, `\d`, `\d{2}`, `\d+`, `k`, `ß`, `.`, `\s*`, `[^a]`, `(a|11)`, `a?`, `\b`, `\B`, `^`, `$`, `(a\d){1,2}`, `\pL`, `|`)
		query, err := Compile(pattern, Syntax{Regex: true})
		if err != nil {
			t.Fatal(err)
		}
		plain := regexp.MustCompile("(?mi)" + pattern)
		for range 20 {
			text := several(9, "1", "1", "a", "K", "\u212a", "ẞ", " ", "\n", "\xff", "語", "-")
			want := plain.FindStringIndex(text)
			if want == nil {
				want = []int{-1, -1}
			} else {
				matched++
			}
			if start, end := query.Find(text); !slices.Equal([]int{start, end}, want) {
				t.Fatalf("%s in %q: [%d %d], want %v", pattern, text, start, end, want)
			}
		}
	}
	if matched < 5000 {
		t.Errorf("only %d texts matched", matched)
	}
}
