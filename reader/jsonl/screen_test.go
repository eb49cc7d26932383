package jsonl

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

type textFilter string

func (f textFilter) Index(raw []byte) int { return bytes.Index(raw, []byte(f)) }

func TestScreeningInPartsSeesEveryLineWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte("first line\n\na much longer second line\nlast"), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	for size := int64(1); size < f.Size+2; size++ {
		for text, want := range map[textFilter]bool{"first line": true, "a much longer second line": true, "last": true, "third": false} {
			if got, err := f.containsInParts(t.Context(), size, text); got != want || err != nil {
				t.Errorf("%q in parts of %d: got %v, %v", text, size, got, err)
			}
		}
	}
}
