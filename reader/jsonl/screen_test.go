package jsonl

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type textFilter string

func (f textFilter) Index(raw []byte) int { return bytes.Index(raw, []byte(f)) }

func openMapped(t *testing.T, text string) (f *File, content []byte) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	if content = f.mapWhole(); content != nil {
		t.Cleanup(func() { unmap(content) })
	}
	return f, content
}

func TestScreeningInPartsSeesEveryLineWhole(t *testing.T) {
	f, mapped := openMapped(t, "first line\n\na much longer second line\nlast")
	for _, content := range [][]byte{nil, mapped} {
		for size := int64(1); size < f.Size+2; size++ {
			for text, want := range map[textFilter]bool{"first line": true, "a much longer second line": true, "last": true, "third": false} {
				if got, err := f.containsInParts(t.Context(), content, size, text); got != want || err != nil {
					t.Errorf("%q in parts of %d: got %v, %v", text, size, got, err)
				}
			}
		}
	}
}

func TestFileCutWhileMappedIsAnError(t *testing.T) {
	f, content := openMapped(t, strings.Repeat("a line\n", 100_000))
	if content == nil {
		t.Skip("files are not mapped on this system")
	}
	if err := os.Truncate(f.Path, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := f.containsInParts(t.Context(), content, screenPart, textFilter("other")); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
}
