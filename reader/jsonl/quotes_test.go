package jsonl

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexQuoteOrBackslashAgreesWithIndexAny(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		text := bytes.Repeat([]byte("a"), 1+random.IntN(300))
		for range random.IntN(3) {
			text[random.IntN(len(text))] = "\"\\\xa2\xdc"[random.IntN(4)]
		}
		text = text[:random.IntN(len(text)+1)]
		if got, want := indexQuoteOrBackslash(text), bytes.IndexAny(text, `"\`); got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestIsBlankAgreesWithDecoding(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{" ", `\n`, `\t`, `\r`, `\u0020`, "\u00a0", `\\`, `\"`, "n", "é"}
	for range 3000 {
		var content strings.Builder
		for range random.IntN(5) {
			content.WriteString(pieces[random.IntN(1+random.IntN(len(pieces)))])
		}
		v := Parse([]byte(`{"a":"` + content.String() + []string{`"}`, `","b":1}`}[random.IntN(2)])).Get("a")
		if got, want := v.IsBlank(), strings.TrimSpace(v.Peek().Str) == ""; got != want {
			t.Fatalf("%s: got %v", content.String(), got)
		}
	}
}
