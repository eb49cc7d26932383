package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"clew/cmd/bench/corpus"
)

func TestMain(m *testing.M) {
	serveAsMeter()
	os.Exit(m.Run())
}

func needs(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil || runtime.GOOS == "windows" {
			t.Skip("needs a Unix system with", program)
		}
	}
}

func tiny(dir string, args ...string) (status int, output string) {
	var out bytes.Buffer
	status = run(append([]string{"-dir", dir, "-scale", "0.001", "-runs", "1"}, args...), &out, &out)
	return status, out.String()
}

// Targets mean nothing at this size, so a miss passes. Every answer must be right.
func TestEveryPartGetsRightAnswers(t *testing.T) {
	for _, p := range parts {
		needs(t, p.needs...)
	}
	status, output := tiny(t.TempDir())
	if status > 1 {
		t.Errorf("exit status %d:\n%s", status, output)
	}
	for _, figure := range []string{
		"outline long", "search regex", "cached after append", "rank", "blame", "recap", "hook", "commits hash", "fix rare", "fix common", "stats", "absent sources",
		"cached sentence", "cached recap", "cached codex outline", "meaning by stems", "outline among many",
		"codex outline", "opencode search", "vscode no hit", "goose limit", "line bytes: export",
	} {
		if !strings.Contains(output, " "+figure+" ") {
			t.Errorf("there is no figure for %s:\n%s", figure, output)
		}
	}
}

func TestSilentProgramIsWrongAndStoresAreNotMixed(t *testing.T) {
	needs(t, "true", "wc")
	silent, _ := exec.LookPath("true")
	dir := t.TempDir()
	if status, output := tiny(dir, "-clew", silent, "hook"); status != 2 || !strings.Contains(output, "WRONG hook") {
		t.Errorf("a program that prints nothing: exit status %d:\n%s", status, output)
	}
	if status, output := tiny(dir, "-clew", silent, "-seed", "2", "hook"); status != 2 || !strings.Contains(output, "is not for seed 2") {
		t.Errorf("a store of another seed: exit status %d:\n%s", status, output)
	}
}

func TestChecks(t *testing.T) {
	const hit = "0123456789abcd#7 2026-01-05 api user: a Quokka\n"
	reply := corpus.Summary{LastText: "All tests pass.\nMore."}
	for name, c := range map[string]struct {
		check        check
		right, wrong string
	}{
		"too few hits":     {hits("quokka", 1), hit, ""},
		"a repeated hit":   {hits("quokka", 1), hit, hit + hit},
		"not a hit":        {hits("quokka", 1), hit, strings.Replace(hit, "Quokka", "wombat", 1)},
		"another session":  {lists(1, "s1"), hexID("s1"), hexID("s2")},
		"too few sessions": {lists(2), hexID("s1") + " " + hexID("s2"), hexID("s1") + " " + hexID("s1")},
		"not the last row": {endsWithReply(reply), "#9 assistant All tests pass. More.\n", "#9 assistant All tests pass.\n#10 Bash ls\n"},
		"a lost call":      {outlines(corpus.Summary{Tools: 1}), `{"events":[{"kind":"tool"}]}`, `{"events":[]}`},
	} {
		if err := c.check(c.right); err != nil {
			t.Errorf("%s: the right output fails: %v", name, err)
		}
		if c.check(c.wrong) == nil {
			t.Errorf("%s passes", name)
		}
	}
}

func TestSeedDecidesTheBytes(t *testing.T) {
	text, err := corpus.LoadText()
	if err != nil {
		t.Fatal(err)
	}
	long := func(seed int64) string {
		home := t.TempDir()
		store, err := corpus.New(text, seed, 0.001).Claude(home)
		if err != nil {
			t.Fatal(err)
		}
		content, err := os.ReadFile(filepath.Join(home, store.Long.Path))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	if first := long(1); first != long(1) || first == long(2) {
		t.Error("the same seed must give the same bytes, and another seed others")
	}
}
