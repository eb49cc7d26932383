package jsonl

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestVectorMarksEqualPlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabets := []string{`"\{}[]:,a ` + "\n\x00\x1f\xff\x7f;z|", `\\\\\"a`, `aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\{"`, `{:`, strings.Repeat(`\`, 150) + `"`}
	for range 4000 {
		alphabet := alphabets[random.IntN(len(alphabets))]
		text := make([]byte, random.IntN(600))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		cut := random.IntN(len(text) + 1)
		var plainState, state markState
		want, got := make([]uint32, len(text)), make([]uint32, len(text)+blockSize)
		want = want[:findMarksPlain(text, 7, &plainState, want)]
		n := findMarks(text[:cut], 7, &state, got)
		got = got[:n+findMarks(text[cut:], uint32(7+cut), &state, got[n:])]
		if !slices.Equal(got, want) || state != plainState {
			t.Fatalf("%q cut at %d:\n got %v %v\nwant %v %v", text, cut, got, state, want, plainState)
		}
	}
}
