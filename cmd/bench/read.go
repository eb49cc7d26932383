package main

import (
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"clew/cmd/bench/corpus"
)

func benchRead(b *bench, s *claudeStore) error {
	wc, jq := []string{"wc", "-l"}, []string{"jq", "-c", ".type"}
	for _, c := range []struct {
		name         string
		session      corpus.Summary
		peer         []string
		target, goal float64
	}{
		{"long", s.Answers.Long, wc, 2.5, 1.5},
		{"usual", s.Answers.Usual, jq, 0.2, 0},
		{"old", s.Answers.Old, jq, 0.45, 0},
	} {
		last, err := b.checkEvents(c.name, s.home, c.session)
		if err != nil {
			return err
		}
		outline := race{
			name: "outline " + c.name, ours: b.outline(s.home, c.session),
			peer: c.peer[0], peers: []command{b.peer(append(c.peer, filepath.Join(s.home, c.session.Path))...)},
			target: c.target, goal: c.goal, memory: usualMemory,
		}
		entry := outline
		entry.name, entry.goal = "entry "+c.name, 0
		entry.ours = b.clewIn(s.home, prints(c.session.LastText), "read", c.session.ID, "--entry", last, "--tokens", "4000")
		if err := b.race(outline, entry); err != nil {
			return err
		}
	}
	// -newer makes find stat every file, as a listing by time must.
	projects := filepath.Join(s.home, corpus.ClaudeProjects)
	return b.race(race{
		name: "sessions", ours: b.clewIn(s.home, lists(min(20, s.Answers.Sessions)), "sessions", "--all", "--limit", "20"),
		peer: "find", peers: []command{b.peer("find", projects, "-type", "f", "-newer", b.scratch)},
		target: 2.5, memory: usualMemory,
	})
}

func (b *bench) outline(home string, s corpus.Summary) command {
	return b.clewIn(home, endsWithReply(s), "outline", s.ID, "--last", "40")
}

// checkEvents reports whether a whole outline has the session's events, and returns its last ref.
func (b *bench) checkEvents(name, home string, s corpus.Summary) (string, error) {
	whole := b.clewIn(home, outlines(s), "outline", s.ID, "--format", "json")
	got, err := b.measure(whole)
	if err != nil {
		return "", err
	}
	b.report("events "+name, true, whole.judge(got), fmt.Sprintf("messages %d, calls %d, compactions %d", s.Messages, s.Tools, s.Compactions))
	return gjson.Get(got.stdout, "events.@reverse.0.ref").String(), nil
}

func benchStats(b *bench, s *claudeStore) error {
	want := s.Answers
	totals := all(counts("total.sessions", want.Sessions), counts("total.messages", want.Messages),
		counts("total.toolCalls", want.Tools), counts("total.compactions", want.Compactions))
	return b.race(race{
		name: "stats", ours: b.clewIn(s.home, totals, "stats", "--all", "--format", "json"),
		peer: "rg", peers: b.ripgrep(s, "-F", corpus.Absent), target: 6,
	})
}
