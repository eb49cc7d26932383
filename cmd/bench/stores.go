package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"clew/cmd/bench/corpus"
)

// A store is a generated home, with what a correct reader finds in it.
type store[Answers any] struct {
	home    string
	Seed    int64
	Scale   float64
	Answers *Answers
}

func (b *bench) makeFolders() (err error) {
	if b.dir == "" {
		b.dir = filepath.Join(os.TempDir(), fmt.Sprint("clew-bench-", b.seed))
		if b.scale != 1 {
			b.dir += fmt.Sprint("-x", b.scale)
		}
	}
	b.dir, err = filepath.Abs(b.dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.dir, 0o755); err != nil {
		return err
	}
	b.scratch, err = os.MkdirTemp(b.dir, "scratch-")
	return err
}

// openStore returns the home of that name in the folder of stores, generating it the first time.
// Its answers are written last, so they also say that it is whole.
func openStore[Answers any](b *bench, name string, generate func(g *corpus.Generator, home string) (*Answers, error)) (*store[Answers], error) {
	s := &store[Answers]{home: filepath.Join(b.dir, name), Seed: b.seed, Scale: b.scale}
	file := s.home + ".json"
	if saved, err := os.ReadFile(file); err == nil {
		if json.Unmarshal(saved, s) != nil || s.Answers == nil || s.Seed != b.seed || s.Scale != b.scale {
			return nil, fmt.Errorf("%s is not for seed %d at scale %g: give -dir an empty folder", file, b.seed, b.scale)
		}
		return s, nil
	}
	fmt.Fprintln(b.log, "generating", s.home)
	text, err := b.text()
	if err != nil {
		return nil, err
	}
	s.Answers, err = generate(corpus.New(text, b.seed, b.scale), s.home)
	if err != nil {
		return nil, err
	}
	saved, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return nil, err
	}
	return s, os.WriteFile(file, saved, 0o644)
}

type claudeStore = store[corpus.Claude]

// onClaude gives a part the large Claude Code store.
func onClaude(part func(*bench, *claudeStore) error) func(*bench) error {
	return func(b *bench) error {
		s, err := openStore(b, "home", (*corpus.Generator).Claude)
		if err != nil {
			return err
		}
		return part(b, s)
	}
}

func (b *bench) shapedStore(name string, shape corpus.Shape) (*store[corpus.Summary], error) {
	return openStore(b, name, func(g *corpus.Generator, home string) (*corpus.Summary, error) { return g.Shaped(home, shape) })
}
