package jsonl

import (
	"slices"
	"testing"
)

func TestNextOfMissesNoSpellingOfAKey(t *testing.T) {
	line := `{"type":1,"version":0,"typ\u0065":2,"ty\u0070e":3,"\u0074ype":4,"nested":{"type":0},"type" :5,"cwd":0}` + "\n"
	keys := KeysOf("type")
	var got []int64
	s := newSplitter(Options{}, func(r *Record) bool {
		for f := r.Root().Fields(); f.NextOf(&keys); {
			got = append(got, f.Value().Int())
		}
		return true
	})
	defer s.release()
	s.split([]byte(line), 0)
	if want := []int64{1, 2, 3, 4, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
