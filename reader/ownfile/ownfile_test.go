package ownfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "clew", "labels.json")
	writing := func(content string, result error) func(*os.File) error {
		return func(f *os.File) error {
			_, err := f.WriteString(content)
			return errors.Join(err, result)
		}
	}
	if err := Replace(path, writing("old", nil)); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	if err := Replace(path, writing("ne", full)); !errors.Is(err, full) {
		t.Fatalf("got %v", err)
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if content, _ := os.ReadFile(path); string(content) != "old" || len(entries) != 1 {
		t.Errorf("content %q, files %v", content, entries)
	}
	for name, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		if info, _ := os.Stat(name); runtime.GOOS != "windows" && info.Mode().Perm() != want {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}
