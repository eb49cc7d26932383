package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"clew/cmd/bench/corpus"
)

func benchCache(b *bench, s *claudeStore) error {
	build := b.clewIn(s.home, nil, "cache", "build")
	build.before = func() error { return os.RemoveAll(b.cacheFolder(s.home)) }
	err := b.race(race{name: "cache build", ours: build, peer: "rg", peers: b.ripgrep(s, "-F", corpus.Absent), target: 45, memory: 400, runs: min(b.runs, 2)})
	if err := cmp.Or(err, b.buildCache(s.home), b.cacheSize("cache size", s.home, s.Answers.Bytes)); err != nil {
		return err
	}
	rare := s.Answers.Needles.Named("rare")
	everywhere := b.searchRace(s, "cached --in all", "rare", 0.3, "--cache", "--in", "all")
	everywhere.ours.check = hits(rare.Query, rare.Messages+rare.Elsewhere)
	const tooShort = "\u07f7" // two bytes, so it has no trigram
	err = b.race(
		b.searchRace(s, "cached", "absent", 0.1, "--cache"),
		b.searchRace(s, "cached", "rare", 0.1, "--cache"),
		b.searchRace(s, "cached", "cjk", 0.12, "--cache"),
		b.searchRace(s, "cached", "medium", 0.25, "--cache"),
		everywhere,
		race{
			name: "cached without trigrams", ours: b.clewIn(s.home, hits(tooShort, 0), "search", tooShort, "--all", "--cache"),
			peer: "uncached", peers: []command{b.clewIn(s.home, hits(tooShort, 0), "search", tooShort, "--all")},
			target: 1 + noise, memory: usualMemory,
		})
	if err != nil {
		return err
	}
	for _, r := range b.racesToCache(s) {
		if err := b.raceCached(r); err != nil {
			return err
		}
	}
	return b.searchAfterAppend(s)
}

// racesToCache returns the commands, other than plain searches, that are timed with the cache.
func (b *bench) racesToCache(s *claudeStore) []race {
	long := s.Answers.Long
	wc, scan := []command{b.peer("wc", "-l", filepath.Join(s.home, long.Path))}, b.ripgrep(s, "-F", corpus.Absent)
	races := []race{
		{name: "outline", ours: b.outline(s.home, long), peer: "wc", peers: wc, target: 0.8, memory: usualMemory},
		{name: "recap", ours: b.clewIn(s.home, prints(long.LastText), "recap", long.ID), peer: "wc", peers: wc, target: 2, memory: usualMemory},
	}
	for _, q := range broadQueries(s.Answers) {
		ours := b.clewIn(s.home, q.check, q.args...)
		races = append(races, race{name: q.name, ours: ours, peer: "rg", peers: scan, target: q.cachedTarget, memory: broadMemory})
	}
	return races
}

// buildCache brings a home's cache up to date, untimed.
func (b *bench) buildCache(home string) error { return b.prepare(home, "cache", "build") }

// prepare runs clew untimed.
func (b *bench) prepare(home string, args ...string) error {
	got, err := b.measure(b.clewIn(home, nil, args...))
	if err == nil && got.Status != 0 {
		return fmt.Errorf("%s exited with %d: %s", args, got.Status, got.Stderr)
	}
	return err
}

func (b *bench) cacheSize(name, home string, storeBytes int) error {
	var size int64
	err := filepath.Walk(b.cacheFolder(home), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	share := 100 * float64(size) / float64(storeBytes)
	if err == nil && b.wants(name) {
		b.report(name, size > 0 && share <= 5, nil, fmt.Sprintf("%6.2f %% of the store, %.1f MB  target 5 %%", share, float64(size)/corpus.MB))
	}
	return err
}

// searchAfterAppend times the first cached search after the long session grows, in a copy of the store.
func (b *bench) searchAfterAppend(s *claudeStore) error {
	const name = "cached after append"
	if !b.wants(name) {
		return nil
	}
	text, err := b.text()
	if err != nil {
		return err
	}
	// Answers of its own, since appending changes them.
	grown, err := openStore(b, filepath.Base(s.home), (*corpus.Generator).Claude)
	if err != nil {
		return err
	}
	grown.home = filepath.Join(b.scratch, "grown")
	if err := linkTree(s.home, grown.home, s.Answers.Long.Path); err != nil {
		return err
	}
	writer, rare := corpus.New(text, b.seed+1, b.scale), grown.Answers.Needles.Named("rare")
	current := func(output string) error { return hits(rare.Query, rare.Messages)(output) }
	usual := b.clewIn(grown.home, current, "search", rare.Query, "--all", "--cache")
	appended := usual
	usual.before = func() error { return b.buildCache(grown.home) }
	appended.before = func() error { return writer.Extend(grown.home, grown.Answers) }
	return b.race(race{name: name, ours: appended, peer: "before it", peers: []command{usual}, target: 2, memory: usualMemory})
}

// linkTree makes a tree of hard links to the files of another, but for one that it copies.
func linkTree(from, to, copied string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		case filepath.FromSlash(name) == copied:
			return copyFile(source, target)
		}
		return os.Link(source, target)
	})
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
