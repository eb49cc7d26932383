package jsonl

import (
	"math/rand/v2"
	"testing"
)

func TestIsValidAgreesWithValid(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	texts := []string{`"a"`, `""`, `"\n\"\\"`, `"\u00e9"`, `"\x"`, `"\u12"`, "\"\t\"", "1", "x", `"a""b"`, ""}
	pick := func(list ...string) string { return list[random.IntN(1+random.IntN(len(list)))] }
	quick := 0
	for range 5000 {
		line := "{"
		for more := random.IntN(4); more > 0; more-- {
			line += pick(texts...) + pick(":", ":", ":", ",", " :") + pick(texts...)
			if more > 1 || random.IntN(8) == 0 {
				line += pick(",", ",", ",", ":", "")
			}
		}
		s := newSplitter(Options{}, func(r *Record) bool {
			if got, want := r.Root().IsValid(), Valid(string(r.Raw())); got != want {
				t.Fatalf("%s: got %v", r.Raw(), got)
			}
			if isObjectOfStrings(r.Raw()) {
				quick++
			}
			return true
		})
		s.split([]byte(line+"}\n"), 0)
		s.release()
	}
	if quick < 100 {
		t.Errorf("only %d objects took the quick way", quick)
	}
}
