package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"clew/cmd/bench/corpus"
)

func benchSources(b *bench) error {
	for _, source := range corpus.Sources {
		if !slices.ContainsFunc([]string{" no hit", " limit"}, func(figure string) bool { return b.wants(source.Name + figure) }) {
			continue
		}
		if err := b.raceSource(source); err != nil {
			return err
		}
	}
	return nil
}

// raceSource times a search without a hit beside a scan of the same bytes, and one that can stop at
// its first hit beside the same without a limit.
func (b *bench) raceSource(source corpus.Source) error {
	name := "source-" + strings.ReplaceAll(source.Name, " ", "-")
	s, err := openStore(b, name, func(g *corpus.Generator, home string) (*corpus.Chats, error) { return g.Chats(home, source) })
	if err != nil {
		return err
	}
	search := func(query string, n int, flags ...string) command {
		return b.clewIn(s.home, hits(query, n), append([]string{"search", query, "--all"}, flags...)...)
	}
	// A store that is not read would win every race, so a search with hits goes first.
	rare, absent := s.Answers.Needles.Named("rare"), s.Answers.Needles.Named("absent").Query
	proof := search(rare.Query, rare.Messages)
	result, err := b.measure(proof)
	if err != nil {
		return err
	}
	if wrong := proof.judge(result); wrong != nil {
		b.report(source.Name+" hits", false, wrong, "")
	}

	noHit := race{name: source.Name + " no hit", ours: search(absent, 0), peer: "rg", target: 2}
	path := filepath.Join(s.home, source.Path)
	if source.Count == "" {
		noHit.peers = []command{b.peer("rg", "-iF", "--hidden", absent, path), b.peer("rg", "-iF", "--hidden", "--mmap", absent, path)}
	} else {
		like := b.peer("sqlite3", "file:"+source.Path+"?immutable=1", fmt.Sprintf(source.Count, absent))
		like.dir = s.home
		noHit.peer, noHit.peers, noHit.target = "sqlite3", []command{like}, 1
	}
	return b.race(noHit, race{
		name: source.Name + " limit", ours: search(corpus.Common, 1, "--limit", "1"),
		peer: "all hits", peers: []command{b.clewIn(s.home, namesSessions, "search", corpus.Common, "--all")}, target: 0.25,
	})
}
