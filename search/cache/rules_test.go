package cache

import (
	"bytes"
	"flag"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cespare/xxhash/v2"
)

var rewritesRules = flag.Bool("update", false, "rewrite rules.go")

// digestOfRules covers all code that has a say in the file's content, but not its comments or layout.
func digestOfRules(t *testing.T, project fs.FS) string {
	t.Helper()
	hasNoSay := []string{"testdata", "readertest", "doctor", "meaning", "rank", "rules.go"}
	digest := xxhash.New()
	for _, root := range []string{"go.mod", "reader", "search", "thread"} {
		err := fs.WalkDir(project, root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && slices.Contains(hasNoSay, entry.Name()):
				return fs.SkipDir
			case slices.Contains(hasNoSay, entry.Name()), strings.HasSuffix(name, "_test.go"):
				return nil
			case !slices.Contains([]string{".go", ".s", ".mod"}, path.Ext(name)):
				return nil
			}
			code, err := fs.ReadFile(project, name)
			_, _ = digest.WriteString(tokensOf(code))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}

func tokensOf(code []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	var all strings.Builder
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		fmt.Fprintln(&all, kind, text)
	}
	return all.String()
}

// A cache outlives a rebuild, so a reader that changed unnoticed would go on giving its old events.
func TestRulesAreThoseOfThisCode(t *testing.T) {
	want := digestOfRules(t, os.DirFS("../.."))
	if rules == want {
		return
	}
	if !*rewritesRules {
		t.Fatal("code that fills the cache has changed; run: go test ./search/cache -run Rules -update")
	}
	code, err := os.ReadFile("rules.go")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("rules.go", bytes.Replace(code, []byte(`"`+rules+`"`), []byte(`"`+want+`"`), 1), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyCodeWithASayChangesTheDigest(t *testing.T) {
	const reader = "reader/agents/a/a.go"
	with := func(name, code string) string {
		project := fstest.MapFS{"go.mod": {}, "search/s.go": {}, "thread/t.go": {}, reader: {Data: []byte("const a = 1\n")}}
		project[name] = &fstest.MapFile{Data: []byte(code)}
		return digestOfRules(t, project)
	}
	before := with(reader, "const a = 1\n")
	for _, row := range []struct {
		name, code string
		changes    bool
	}{
		{reader, "const a = 2\n", true},
		{"thread/new.go", "const b = 1\n", true},
		{reader, "// a is one.\r\nconst a  =  1\r\n", false},
		{"reader/agents/a/a_test.go", "const b = 1\n", false},
		{"format/f.go", "const b = 1\n", false},
	} {
		if changes := with(row.name, row.code) != before; changes != row.changes {
			t.Errorf("%s with %q: the digest changes: %v", row.name, row.code, changes)
		}
	}
}
