package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestGitAppliesADiff(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	home, tree := t.TempDir(), t.TempDir()
	s := newTranscript(t, home, 1, "/work/quay")
	want := map[string]string{"tide table.txt": "high\r\nlow\r\n", "src/neap.txt": "b\nno newline", "empty": ""}
	s.prompt("Write the tables")
	s.call("Write", object{"file_path": "/work/quay/tide table.txt", "content": want["tide table.txt"]})("", false)
	s.call("Write", object{"file_path": "/work/quay/src/neap.txt", "content": "a\nno newline"})("", false)
	s.call("Edit", object{"file_path": "/work/quay/src/neap.txt", "old_string": "a\n", "new_string": "b\n"})("", false)
	s.call("Write", object{"file_path": "/work/quay/empty", "content": ""})("", false)
	s.call("Edit", object{"file_path": "/work/quay/never-read.txt", "old_string": "x", "new_string": "y"})("", false)
	s.call("Write", object{"file_path": "/elsewhere/notes", "content": "z\n"})("", false)

	diff := followAll(t, home, 1<<20, []string{"diff", s.hexID()})
	apply := exec.Command("git", "apply")
	apply.Dir, apply.Stdin, apply.Env = tree, strings.NewReader(diff), []string{"HOME=" + home}
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, out, diff)
	}
	for name, text := range want {
		if got, err := os.ReadFile(filepath.Join(tree, name)); err != nil || string(got) != text {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, text)
		}
	}
	if entries, _ := os.ReadDir(tree); len(entries) != len(want) || !strings.Contains(diff, "# partial: never-read.txt") {
		t.Errorf("git made %v of:\n%s", entries, diff)
	}
}

func TestThePagesOfADiffHoldItOnce(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/quay")
	s.prompt("Write the tables")
	for _, name := range []string{"a", "b"} {
		s.call("Write", object{"file_path": "/work/quay/" + name, "content": strings.Repeat("ebb\n", 300) + strings.Repeat("潮", 900)})("", false)
	}
	for _, form := range []string{"text", "json"} {
		got := followAll(t, home, 400, []string{"diff", s.hexID(), "-f", form, "--tokens", "400"})
		if lines, wide := strings.Count(got, "+ebb"), strings.Count(got, "潮"); lines != 600 || wide != 1800 {
			t.Errorf("%s: %d lines and %d wide characters", form, lines, wide)
		}
	}
}
