package search

import (
	"encoding/json"
	"testing"

	"clew/search/rank"
	"unicode/utf8"

	"clew/search/prefilter"
)

func FuzzQuery(f *testing.F) {
	f.Add(`colou?r|\bgr[ae]y{1,2}$`, "A grey\n\"Colour\"", true, false)
	f.Add(`"retry budget" ten* 予算`, "retry budget of a tenant <予算>", false, false)
	f.Add("K\\é", "\u212a\\É", false, false)
	f.Fuzz(func(t *testing.T, pattern, text string, regex, exact bool) {
		for _, term := range rank.ParseTerms(pattern) {
			for start, end := range term.Places(prefilter.FoldString(text)) {
				if start >= end {
					t.Fatalf("a term of %q is at %d to %d", pattern, start, end)
				}
			}
		}
		query, err := Compile(pattern, Syntax{Regex: regex, CaseSensitive: exact})
		if err != nil {
			return
		}
		start, end := query.Find(text)
		if start < 0 {
			return
		}
		SnippetAt(text, start, end).Clip(20)
		raw, _ := json.Marshal(text)
		if filter := prefilter.New(query.phrases); filter != nil && utf8.ValidString(text) && filter.Index(raw) < 0 {
			t.Fatalf("%q matches %q, which the filter rules out", pattern, text)
		}
	})
}
