package main

import (
	"path/filepath"
	"slices"

	"clew/cmd/bench/corpus"
)

// ripgrep returns ripgrep's two ways of reading a store, of which a race takes the faster.
func (b *bench) ripgrep(s *claudeStore, args ...string) []command {
	args = append(args, filepath.Join(s.home, corpus.ClaudeProjects))
	return []command{b.peer(append([]string{"rg", "-i"}, args...)...), b.peer(append([]string{"rg", "-i", "--mmap"}, args...)...)}
}

// searchRace is a search for one of the store's needles.
func (b *bench) searchRace(s *claudeStore, label, name string, target float64, flags ...string) race {
	needle := s.Answers.Needles.Named(name)
	return race{
		name: label + " " + name,
		ours: b.clewIn(s.home, hits(needle.Query, needle.Messages), append([]string{"search", needle.Query, "--all"}, flags...)...),
		peer: "rg", peers: b.ripgrep(s, "-F", needle.Query), target: target, memory: usualMemory,
	}
}

func benchSearch(b *bench, s *claudeStore) error {
	const pattern = `quok+a\s+lantern|zeppelin walrus`
	rare := s.Answers.Needles.Named("rare")
	return b.race(
		b.searchRace(s, "search", "absent", 0.9),
		b.searchRace(s, "search", "rare", 1),
		b.searchRace(s, "search", "accents", 1),
		b.searchRace(s, "search", "escaped", 0.5),
		b.searchRace(s, "search", "cjk", 1.6),
		b.searchRace(s, "search", "medium", 1.7),
		race{
			name: "search regex", ours: b.clewIn(s.home, hits(rare.Query, rare.Messages), "search", "--all", "--regex", pattern),
			peer: "rg", peers: b.ripgrep(s, pattern), target: 1.1, memory: usualMemory,
		})
}

func benchRank(b *bench, s *claudeStore) error {
	needles := s.Answers.Needles
	holders := slices.Compact(slices.Sorted(slices.Values(slices.Concat(needles.Named("rare").Sessions, needles.Named("escaped").Sessions))))
	return b.race(race{
		name: "rank", ours: b.clewIn(s.home, lists(min(10, len(holders)), holders...), "search", "--all", "--rank", "marmot", "lantern", "quokka"),
		peer: "rg", peers: b.ripgrep(s, "marmot|lantern|quokka"), target: 3,
	})
}

func benchBlame(b *bench, s *claudeStore) error {
	file := s.Answers.RareFile
	return b.race(race{
		name: "blame", ours: b.clewIn(s.home, lists(len(file.Sessions), file.Sessions...), "blame", file.Path),
		peer: "rg", peers: b.ripgrep(s, "-F", file.Path), target: 1.5,
	})
}
