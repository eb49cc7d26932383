package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clew/cmd/bench/corpus"
)

const (
	// broadMemory is the bound, in MB, on a command that needs every thread.
	broadMemory = 96
	sentence    = "why does the server return an error when the file is closed"
)

// A broadQuery is one that no prefilter helps, with its targets without and with the cache.
type broadQuery struct {
	name                 string
	args                 []string
	check                check
	target, cachedTarget float64
}

func broadQueries(want *corpus.Claude) []broadQuery {
	totals := all(counts("total.sessions", want.Sessions), counts("total.messages", want.Messages),
		counts("total.toolCalls", want.Tools), counts("total.compactions", want.Compactions))
	best := lists(min(10, want.Sessions))
	return []broadQuery{
		{"stats", []string{"stats", "--all", "--format", "json"}, totals, 5, 0.7},
		{"common word", []string{"search", "--all", "--count", "error"}, namesSessions, 4.5, 1},
		{"no literal", []string{"search", "--all", "--count", "--regex", `\d{4}`}, namesSessions, 6, 4},
		{"sentence", []string{"search", "--all", "--rank", sentence}, best, 5, 3},
	}
}

// namesSessions wants some lines, each about a session.
func namesSessions(output string) error {
	lines := slices.Collect(strings.Lines(output))
	if len(lines) == 0 || slices.ContainsFunc(lines, func(line string) bool { return !hexIDs.MatchString(line) }) {
		return fmt.Errorf("%.80q is no list of sessions", output)
	}
	return nil
}

func benchBroad(b *bench, s *claudeStore) error {
	scan := b.ripgrep(s, "-F", corpus.Absent)
	for _, q := range broadQueries(s.Answers) {
		ours := b.clewIn(s.home, q.check, q.args...)
		if err := b.race(race{name: q.name, ours: ours, peer: "rg", peers: scan, target: q.target, memory: broadMemory}); err != nil {
			return err
		}
	}
	name := "meaning by stems"
	if b.model != "" {
		name = "meaning"
		if err := b.prepare(s.home, "model", "install", b.model); err != nil {
			return err
		}
	}
	ours := b.clewIn(s.home, lists(min(10, s.Answers.Sessions)), "search", "--all", "--meaning", sentence)
	err := b.race(race{name: name, ours: ours, peer: "rg", peers: scan, target: 6, memory: 128})
	if b.model != "" {
		err = cmp.Or(err, b.prepare(s.home, "model", "remove"))
	}
	return err
}

// raceCached runs a race with --cache, and wants the output that clew gives without it.
func (b *bench) raceCached(r race) error {
	r.name = "cached " + r.name
	if !b.wants(r.name) {
		return nil
	}
	plain, err := b.measure(r.ours)
	if err != nil {
		return err
	}
	r.ours.args = append(slices.Clone(r.ours.args), "--cache")
	r.ours.check = all(r.ours.check, func(output string) error { return expect("the same output", output == plain.stdout, true) })
	return b.race(r)
}
