package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"

	"clew/cmd/bench/corpus"
)

func benchCodex(b *bench) error {
	s, err := openStore(b, "codex", (*corpus.Generator).Codex)
	if err != nil {
		return err
	}
	rollout := s.Answers
	if _, err := b.checkEvents("codex", s.home, rollout.Summary); err != nil {
		return err
	}
	outline := race{
		name: "codex outline", ours: b.outline(s.home, rollout.Summary),
		peer: "wc", peers: []command{b.peer("wc", "-l", filepath.Join(s.home, rollout.Path))},
		target: 2.5, memory: usualMemory + 2*float64(rollout.LongestLine)/corpus.MB,
	}
	if err := cmp.Or(b.race(outline), b.buildCache(s.home)); err != nil {
		return err
	}
	outline.target = 0.1
	return cmp.Or(b.raceCached(outline), b.cacheSize("codex cache size", s.home, rollout.Bytes))
}

func benchOpencode(b *bench) error {
	large, err := b.opencodeStore("opencode", 500*corpus.MB)
	if err != nil {
		return err
	}
	small, err := b.opencodeStore("opencode-small", 0)
	if err != nil {
		return err
	}
	first, rare := large.Answers.First, large.Answers.Needles.Named("rare")
	if _, err := b.checkEvents("opencode", large.home, first); err != nil {
		return err
	}
	like := b.peer("sqlite3", "file:"+corpus.OpencodeDatabase+"?immutable=1", fmt.Sprintf("SELECT count(*) FROM part WHERE data LIKE '%%%s%%'", rare.Query))
	like.dir = large.home
	like.check = func(output string) error {
		return expect("rows", output, strconv.Itoa(rare.Messages+rare.Elsewhere)+"\n")
	}
	return b.race(
		race{
			name: "opencode search", ours: b.clewIn(large.home, hits(rare.Query, rare.Messages), "search", rare.Query, "--all"),
			peer: "sqlite3", peers: []command{like}, target: 1,
		},
		race{
			name: "opencode outline", ours: b.outline(large.home, first),
			peer: "alone", peers: []command{b.outline(small.home, first)}, target: 1 + noise, runs: 4 * b.runs,
		})
}

func (b *bench) opencodeStore(name string, size int) (*store[corpus.Opencode], error) {
	return openStore(b, name, func(g *corpus.Generator, home string) (*corpus.Opencode, error) { return g.Opencode(home, size) })
}
