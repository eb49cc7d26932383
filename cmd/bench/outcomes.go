package main

import (
	"fmt"
	"path/filepath"

	"clew/cmd/bench/corpus"
)

func benchRecap(b *bench, s *claudeStore) error {
	long := s.Answers.Long
	path := filepath.Join(s.home, long.Path)
	recap := race{
		name: "recap", ours: b.clewIn(s.home, prints(long.LastText), "recap", long.ID),
		peer: "wc", peers: []command{b.peer("wc", "-l", path)}, target: 6, memory: usualMemory,
	}
	fits := func(output string) error { return expect("is under 10,000 bytes", len(output) < 10_000, true) }
	hook := recap
	hook.name, hook.ours = "hook", b.clewIn(s.home, all(prints(long.LastText), fits), "hook")
	hook.ours.stdin = fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"source":"compact"}`, long.ID, path)
	return b.race(recap, hook)
}

func benchOutcomes(b *bench, s *claudeStore) error {
	fixes := s.Answers.RareFixes
	if len(fixes) == 0 {
		return fmt.Errorf("the commands in %s neither fail nor commit: give -dir an empty folder", s.home)
	}
	var sessions []string
	for _, fix := range fixes {
		sessions = append(sessions, fix.Session)
	}
	commit := fixes[len(fixes)-1]
	scan := b.ripgrep(s, "-F", corpus.Absent)
	against := func(name string, target float64, c check, args ...string) race {
		return race{name: name, ours: b.clewIn(s.home, c, args...), peer: "rg", peers: scan, target: target, memory: usualMemory}
	}
	return b.race(
		against("commits hash", 2, all(lists(1, commit.Session), repeats(commit.Hash[:7], 1)), "commits", commit.Hash),
		against("fix rare", 2, all(lists(len(sessions), sessions...), repeats(corpus.RareFix, len(sessions))), "fix", corpus.RareError),
		against("fix common", 6, counts(`failures.#(verdict=="fixed")#|#`, 3), "fix", corpus.CommonError, "--format", "json"))
}
