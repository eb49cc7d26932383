package jsonl

import (
	"math/rand/v2"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAStringParsedInPartsIsTheSame(t *testing.T) {
	units := []string{"a", "u", "é", `\\`, `\"`, `\n`, `\u001b`, `\ud83d\ude00`, `\uD83D`, `\uDE00`, `\ud7ff`}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		raw := `"`
		for range random.IntN(12) {
			raw += units[random.IntN(len(units))]
		}
		raw += `", "next"`
		if got, want := parseInParts(raw, 1+random.IntN(8)), gjson.Parse(raw); got.Str != want.Str || got.Raw != want.Raw {
			t.Fatalf("%s: %q, want %q", raw, got.Str, want.Str)
		}
	}
}
