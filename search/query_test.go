package search

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"clew/search/prefilter"
)

func TestRequiredWords(t *testing.T) {
	for pattern, want := range map[string]string{
		`Retry Budget`:           "[[retry budget]]",
		`timeout|deadline`:       "[[timeout] [deadline]]",
		`colou?r`:                "[[colour] [color]]",
		`gr[ae]y`:                "[[gray] [grey]]",
		`quok+a\s+lantern`:       "[[quok ka lantern]]",
		`\bconnection.*refused$`: "[[connection refused]]",
		`(get|set)_\w+Name`:      "[[get name] [set name]]",
		`x{3}`:                   "[[xxx]]",
		`\d+|word`:               "[[] [word]]",
		`(word)*`:                "[[]]",
	} {
		query, err := Compile(pattern, Syntax{Regex: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(query.Required()); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func randomString(random *rand.Rand, most int) string {
	runes := []rune("aabbkK\u212as\u017féÉ  \n\"\\<")
	text := make([]rune, 1+random.IntN(most))
	for i := range text {
		text[i] = runes[random.IntN(len(runes))]
	}
	return string(text)
}

func TestLiteralsMatchAsRegexpDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		word, text, exact := randomString(random, 3), randomString(random, 40), random.IntN(3) == 0
		literal, _ := Compile(word, Syntax{CaseSensitive: exact})
		pattern, _ := Compile(regexp.QuoteMeta(word), Syntax{Regex: true, CaseSensitive: exact})
		if got, want := fmt.Sprint(literal.Find(text)), fmt.Sprint(pattern.Find(text)); got != want {
			t.Fatalf("%q in %q: got %s, want %s", word, text, got, want)
		}
	}
}

func randomPattern(random *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := []string{".", `\s`, `\w`, "[ak]", "[^a]", `\b`, "^", "$", "(?s:.)", "(?-i:K)"}
		if i := random.IntN(2 * len(atoms)); i < len(atoms) {
			return atoms[i]
		}
		return regexp.QuoteMeta(randomString(random, 2))
	}
	one, other := randomPattern(random, depth-1), randomPattern(random, random.IntN(depth))
	return []string{one + other, other + one, one + other, "(" + one + "|" + other + ")", "(" + one + ")+" + other, other + "(" + one + ")?", "(" + one + "){0,2}" + other, "(" + one + ")*" + other}[random.IntN(8)]
}

func TestNoMatchOfARegexpIsRuledOut(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	filtered := 0
	for range 4000 {
		pattern := randomPattern(random, 1+random.IntN(3))
		query, err := Compile(pattern, Syntax{Regex: true, CaseSensitive: random.IntN(3) == 0})
		if err != nil {
			t.Fatal(err)
		}
		filter := prefilter.New(query.phrases)
		for range 20 {
			text := randomString(random, 14)
			if start, _ := query.Find(text); start < 0 {
				continue
			}
			lacks := func(word string) bool { return !strings.Contains(prefilter.FoldString(text), word) }
			if !slices.ContainsFunc(query.Required(), func(words []string) bool { return !slices.ContainsFunc(words, lacks) }) {
				t.Fatalf("%q matches %q, which lacks %q", pattern, text, query.Required())
			}
			if raw, _ := json.Marshal(text); filter != nil {
				filtered++
				if filter.Index(raw) < 0 || filter.Index([]byte(text)) < 0 {
					t.Fatalf("%q matches %q, which the filter for %q rules out", pattern, text, query.phrases)
				}
			}
		}
	}
	if filtered < 1000 {
		t.Errorf("only %d matches had a filter", filtered)
	}
}

func TestSnippets(t *testing.T) {
	long := strings.Repeat("word ", 40)
	for _, row := range []struct {
		text string
		clip int
		want string
	}{
		{"fox", 999, "[fox]"},
		{"\n a\n\tfox \n b\n", 999, "a [fox] b"},
		{"redfoxes", 999, "red[fox]es"},
		{long + "fox " + long, 999, "…" + long[:55] + "[fox] " + long[:99] + "…"},
		{long + "fox " + long, 18, "…word [fox] word wor…"},
	} {
		start := strings.Index(row.text, "fox")
		s := SnippetAt(row.text, start, start+3).Clip(row.clip)
		if got := s.Before + "[" + s.Match + "]" + s.After; got != row.want {
			t.Errorf("got %q, want %q", got, row.want)
		}
	}
}

func TestValuesOfAnInput(t *testing.T) {
	var got []string
	eachValue([]byte(`{"a" : "x\"y", "b":[-1.5, true, {"c\\":"\u00e9"}], "d":""}`), func(value string) bool {
		got = append(got, value)
		return true
	})
	if want := []string{`x"y`, "-1.5", "é", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
