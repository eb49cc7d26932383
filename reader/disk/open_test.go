package disk

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAnOpenFileCanBeRenamedAndDeleted(t *testing.T) {
	dir, err := os.MkdirTemp("", "disk") // t.TempDir is removed by a call that Wine lacks
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(dir)
	path := filepath.Join(dir, "session")
	if err := os.WriteFile(path, []byte("said"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := os.Rename(path, path+".old"); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(path + ".old"); err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(file); string(text) != "said" || err != nil {
		t.Errorf("read %q, %v", text, err)
	}
	if _, err := Open(path); !os.IsNotExist(err) {
		t.Errorf("opening it again: %v", err)
	}
}
