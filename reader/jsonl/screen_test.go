package jsonl

import "testing"

func TestScreeningInPartsSeesEveryLineWhole(t *testing.T) {
	f := openContent(t, []byte("first line\n\na much longer second line\nlast"))
	for size := int64(1); size < f.Size+2; size++ {
		for text, want := range map[literal]bool{"first line": true, "a much longer second line": true, "last": true, "third": false} {
			if got, err := f.containsInParts(t.Context(), size, text); got != want || err != nil {
				t.Errorf("%q in parts of %d: got %v, %v", text, size, got, err)
			}
		}
	}
}
