package jsonl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadDocument(t *testing.T) {
	for _, c := range []struct {
		content, name string
		warnings      int
		fails         bool
	}{
		{"\xef\xbb\xbf {\r\n\"name\": \"a\"}\r\n", "a", 0, false},
		{`{"name":"a","list":[{"b":`, "a", 1, false},
		{`{"name":"a"} x`, "a", 1, false},
		{`[1]`, "", 1, false},
		{``, "", 0, false},
		{`{"name":` + strings.Repeat("[", MaxDepth+1), "", 0, true},
	} {
		path := filepath.Join(t.TempDir(), "doc.json")
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		doc, warnings, err := ReadDocument(path)
		if doc.Get("name").Str != c.name || len(warnings) != c.warnings || (err != nil) != c.fails {
			t.Errorf("%.30q: name %q, warnings %v, error %v", c.content, doc.Get("name").Str, warnings, err)
		}
	}
}
