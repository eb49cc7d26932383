package jsonl

import (
	"bytes"
	"testing"
)

func TestFilteringInPartsSeesEveryLineWhole(t *testing.T) {
	f := openContent(t, []byte("first line\n\na much longer second line\nlast"))
	for size := int64(1); size < f.Size+2; size++ {
		for text, want := range map[literal]bool{"first line": true, "a much longer second line": true, "last": true, "third": false} {
			if got, err := f.containsInParts(t.Context(), size, text); got != want || err != nil {
				t.Errorf("%q in parts of %d: got %v, %v", text, size, got, err)
			}
		}
	}
}

type faultyFilter struct{}

func (faultyFilter) Index([]byte) int { panic("fault") }

func TestPanicOfAFilterReachesTheCaller(t *testing.T) {
	f := openContent(t, bytes.Repeat([]byte("line\n"), 100))
	defer func() {
		if fault := recover(); fault != "fault" {
			t.Errorf("recovered %v", fault)
		}
	}()
	_, _ = f.containsInParts(t.Context(), 5, faultyFilter{})
}
