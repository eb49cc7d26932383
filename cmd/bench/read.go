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
		name    string
		session corpus.Summary
		peer    []string
		target  float64
	}{
		{"long", s.Answers.Long, wc, 2},
		{"usual", s.Answers.Usual, jq, 0.2},
		{"old", s.Answers.Old, jq, 0.35},
	} {
		last, err := b.checkEvents(c.name, s.home, c.session)
		if err != nil {
			return err
		}
		outline := race{
			name: "outline " + c.name, ours: b.outline(s.home, c.session),
			peer: c.peer[0], peers: []command{b.peer(append(c.peer, filepath.Join(s.home, c.session.Path))...)},
			target: c.target, memory: usualMemory,
		}
		entry := outline
		entry.name = "entry " + c.name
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

// benchMany shows that a session's native id leads to it without a listing of its store.
func benchMany(b *bench) error {
	var outlines [2]command
	for i, sessions := range []int{500, 50_000} {
		sessions = max(4+i, int(float64(sessions)*b.scale))
		s, err := b.shapedStore(fmt.Sprint("many-", sessions), corpus.Shape{Sessions: sessions})
		if err != nil {
			return err
		}
		outlines[i] = b.outline(s.home, *s.Answers)
	}
	return b.race(race{name: "outline among many", ours: outlines[1], peer: "few", peers: outlines[:1], target: 1 + noise, runs: 4 * b.runs})
}
