package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// layers ranks the top-level folders. A package imports only from its own folder and lower ones.
var layers = map[string]int{"thread": 1, "reader": 2, "outline": 3, "search": 3, "format": 4, "cmd": 5}

func TestImportsPointOneWay(t *testing.T) {
	project, documented := os.DirFS("../.."), map[string]bool{}
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		documented[path.Dir(name)] = documented[path.Dir(name)] || file.Doc != nil
		own, _, _ := strings.Cut(name, "/")
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			inner, ours := strings.CutPrefix(imported, "clew/")
			folder, _, _ := strings.Cut(inner, "/")
			if layers[own] == 0 || ours && folder != own && layers[folder] >= layers[own] || own == "thread" && imported == "os" {
				t.Errorf("%s imports %s", name, imported)
			}
			// Only the list of agents, and manifests that borrow a reader, name one.
			namesAgents := strings.HasPrefix(name, "reader/agents/") || path.Dir(name) == "reader/manifest"
			if strings.HasPrefix(inner, "reader/agents/") && !namesAgents {
				t.Errorf("%s imports the agent's package %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for dir, hasComment := range documented {
		if !hasComment {
			t.Errorf("package %s does not open with a comment on its job", dir)
		}
	}
}
