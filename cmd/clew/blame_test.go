package main

import (
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"clew/outline/history"
	"clew/reader"
	"clew/reader/agents"
	"clew/reader/catalog"
	"clew/search"
)

// TestScreeningLosesNoOperation compares the screened scan with the plain one on every reader's fixtures.
func TestScreeningLosesNoOperation(t *testing.T) {
	homes, _ := filepath.Glob("../../reader/agents/*/testdata/home")
	compared := 0
	for _, home := range append(homes, filepath.Join(testdata, "demo")) {
		home, _ = filepath.Abs(home)
		stores := &catalog.Catalog{Sources: agents.Builtin(), Roots: []string{home}, Warn: reader.Ignore}
		timeline := func(q history.Query) []history.Group {
			groups, _, err := history.Timeline(t.Context(), stores, catalog.Filter{}, q, 0)
			if err != nil {
				t.Fatal(err)
			}
			return groups
		}
		for _, file := range history.PathsOf(timeline(history.Query{Paths: []string{"/", "C:/"}, Below: true})) {
			for _, q := range []history.Query{{Paths: []string{file}}, {Paths: []string{path.Dir(file)}, Below: true}} {
				want := timeline(q)
				q.Screen = search.Screen
				if !reflect.DeepEqual(timeline(q), want) {
					t.Errorf("%s: screening changes the operations on %s", home, q.Paths[0])
				}
				compared += len(want)
			}
		}
	}
	if compared == 0 {
		t.Error("the fixtures hold no operation")
	}
}

func TestBlameFindsANameHoweverItIsEscaped(t *testing.T) {
	home := t.TempDir()
	for i, name := range []string{`a&b <c>.txt`, `say "hi".md`, "日本語", "100%", "+++", "tab\t.go"} {
		s := newTranscript(t, home, i, "/work/shop")
		s.prompt(fmt.Sprint("Task ", i))
		s.call("Write", object{"file_path": "./docs/../" + name, "content": "x"})("done", false)
		if got := clewIn(home, "blame", "/work/shop/"+name); !strings.Contains(got.stdout, fmt.Sprint(s.hexID(), "#1  prompt: Task ", i)) {
			t.Errorf("%q: got %+v", name, got)
		}
	}
}

func TestRestoreGivesTheBytesThatWereWritten(t *testing.T) {
	const text = "\ufeffa\r\n\x1b[31m<user>\x00 no final newline"
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	s.prompt("Write it.")
	s.call("Write", object{"file_path": "odd.txt", "content": text})("done", false)
	if got := clewIn(home, "restore", "/work/shop/odd.txt"); got.stdout != text || got.stderr != "Exact as recorded, as of "+s.hexID()+"#2.\n" {
		t.Errorf("got %+v", got)
	}
}
