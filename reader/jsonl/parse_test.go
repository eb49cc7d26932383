package jsonl

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

// FuzzParse holds Parse, ParseCut and Elements to gjson on valid JSON. On other text they must not panic.
func FuzzParse(f *testing.F) {
	f.Add(" [1, \"a,]\\\"\",\n{\"b\": [2, {}]}, [3], null]", 20)
	f.Add(`{"a":{"b":[{"c":"}"},{"d":1}]},"e":2}`, 25)
	f.Add(`[}:"`, 3)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		var got, want []string
		Parse([]byte(text)).Elements(func(element Value) bool {
			got = append(got, element.Peek().Raw)
			return true
		})
		cut = max(min(cut, len(text)), 0)
		closed, whole := ParseCut([]byte(text[:cut]))
		if !Valid(text) {
			return
		}
		if parsed := gjson.Parse(text); parsed.IsArray() {
			for _, element := range parsed.Array() {
				want = append(want, element.Raw)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("elements %q, want %q", got, want)
		}
		if closed.Exists() && (!gjson.ValidBytes(closed.Written()) || whole > cut) {
			t.Errorf("cut at %d it is closed as %s, whole up to %d", cut, closed.Written(), whole)
		}
	})
}
