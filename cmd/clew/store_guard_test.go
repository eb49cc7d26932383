package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputNeverGoesIntoAStore(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	s.prompt("Begin.")
	for _, copied := range []string{"backup/.claude", "profile", "loose"} {
		succeed(t, os.CopyFS(filepath.Join(home, copied), os.DirFS(filepath.Join(home, ".claude"))))
	}
	subagent := "loose/projects/project/" + s.id + "/subagents/agent-a1.jsonl"
	for _, c := range []struct {
		file, flags, profile string
		refused              bool
	}{
		{file: ".claude/history.jsonl", refused: true},
		{file: ".claude/plans/new.md", refused: true},
		{file: ".claude/history.jsonl", flags: "--root backup", refused: true},
		{file: ".gemini/projects.json", flags: "--source claude-code", refused: true},
		{file: "backup/.claude/history.jsonl", flags: "--root backup", refused: true},
		{file: "backup/.claude/history.jsonl", flags: "--root backup/.claude/projects", refused: true},
		{file: "profile/history.jsonl", profile: "profile", refused: true},
		{file: subagent, flags: "--root loose/projects", refused: true},
		{file: "notes.md"},
		{file: "notes.md", profile: "."},
		{file: ".config/notes.md"},
		{file: "backup/notes.md", flags: "--root backup"},
		{file: "loose/notes.md", flags: "--root loose/projects"},
	} {
		path := filepath.Join(home, c.file)
		succeed(t, os.MkdirAll(filepath.Dir(path), 0o700))
		succeed(t, os.WriteFile(path, []byte("{}\n"), 0o600))
		var stderr strings.Builder
		proc := processIn(home, append([]string{"export", s.path, "--output", c.file, "--force"}, strings.Fields(c.flags)...)...)
		getenv := proc.Getenv
		proc.Stderr, proc.Getenv = &stderr, func(name string) string {
			if name == "CLAUDE_CONFIG_DIR" && c.profile != "" {
				return filepath.Join(home, c.profile)
			}
			return getenv(name)
		}
		run(t.Context(), proc)
		if kept := readFile(t, path) == "{}\n"; kept != c.refused || strings.Contains(stderr.String(), "never writes") != c.refused {
			t.Errorf("%+v: %s", c, &stderr)
		}
	}
}
