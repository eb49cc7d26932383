package main

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"clew/cmd/bench/corpus"
)

func benchCold(b *bench, s *claudeStore) error {
	projects := filepath.Join(s.home, corpus.ClaudeProjects)
	search := b.clewIn(s.home, hits(corpus.Absent, 0), "search", corpus.Absent, "--all")
	read := b.peer("sh", "-c", `find "$0" -type f -exec cat {} + >/dev/null`, projects)
	search.before = func() error { return evict(projects) }
	read.before = search.before
	return b.race(race{name: "cold search", ours: search, peer: "cat", peers: []command{read}, target: 1.3, runs: min(b.runs, 3)})
}

// evict drops the files below a folder from the page cache.
func evict(dir string) error {
	unix.Sync() // a page that is yet to be written stays
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		return unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED)
	})
}
