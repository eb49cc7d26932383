package main

import (
	"fmt"
	"slices"
	"strings"

	"clew/cmd/bench/corpus"
)

// growthFactor is how much larger the second store of each pair is.
const growthFactor = 10

// A dimension is one thing that a store can have more of, with the commands that it could slow.
type dimension struct {
	name     string
	usual    int
	shape    func(n int) corpus.Shape
	commands string  // names in growthCommands
	memory   float64 // the bound in MB; without one, memory may grow as time may
}

var dimensions = []dimension{
	{"sessions", 2000, func(n int) corpus.Shape { return corpus.Shape{Sessions: n} },
		"newest listing projects outline absent search rank cached blame stats", usualMemory},
	{"events", 10_000, func(n int) corpus.Shape { return corpus.Shape{Turns: n / 4} },
		"outline events budget search rank cached recap files blame stats export", 0},
	{"subagents", 200, func(n int) corpus.Shape { return corpus.Shape{Subagents: n} },
		"outline events subagents cached recap files blame stats export", 0},
	{"rewinds", 1000, func(n int) corpus.Shape { return corpus.Shape{Rewinds: n} },
		"outline events search cached recap stats", 0},
	{"compactions", 300, func(n int) corpus.Shape { return corpus.Shape{Compactions: n} },
		"outline events budget search recap stats", 0},
	{"hits", 5000, func(n int) corpus.Shape { return corpus.Shape{Hits: n} },
		"common context common-json common-rank common-cached", 0},
	{"line bytes", 8 * corpus.MB, func(n int) corpus.Shape { return corpus.Shape{LineBytes: n} },
		"newest outline entry absent search rank recap stats export", 0},
}

// growthCommands returns what can be run on a shaped store, by name.
func (b *bench) growthCommands(s *store[corpus.Summary], shape corpus.Shape) map[string]command {
	newest, sessions := *s.Answers, shape.Sessions+1
	clew := func(c check, args ...string) command { return b.clewIn(s.home, c, args...) }
	cached := func(c check, query string) command {
		search := clew(c, "search", query, "--all", "--cache")
		search.before = func() error { return b.buildCache(s.home) }
		return search
	}
	marked, common, last := hits(corpus.Marker, 1), hits(corpus.Commonest, shape.Hits), prints(newest.LastText)
	return map[string]command{
		"newest":        clew(lists(min(20, sessions)), "sessions", "--all", "--limit", "20"),
		"listing":       clew(lists(sessions), "sessions", "--all", "--limit", fmt.Sprint(sessions)),
		"projects":      clew(counts("projects.#", 1+min(shape.Sessions, 40)), "projects", "--format", "json"),
		"outline":       b.outline(s.home, newest),
		"events":        clew(outlines(newest), "outline", newest.ID, "--format", "json"),
		"budget":        clew(last, "read", newest.ID, "--tokens", "8000"),
		"entry":         clew(prints("<user"), "read", newest.ID, "--entry", "5", "--tokens", "2000"),
		"absent":        clew(hits(corpus.Absent, 0), "search", corpus.Absent, "--all"),
		"search":        clew(marked, "search", corpus.Marker, "--all"),
		"subagents":     clew(hits(corpus.Marker, 1+shape.Subagents), "search", corpus.Marker, "--all", "--subagents"),
		"rank":          clew(marked, "search", corpus.Marker, "--all", "--rank"),
		"cached":        cached(marked, corpus.Marker),
		"common":        clew(common, "search", corpus.Commonest, "--all"),
		"context":       clew(repeats(corpus.Commonest, shape.Hits), "search", corpus.Commonest, "--all", "--context", "2"),
		"common-json":   clew(counts("matches.#.messages|@flatten|#", shape.Hits), "search", corpus.Commonest, "--all", "--format", "json"),
		"common-rank":   clew(lists(1, newest.ID), "search", corpus.Commonest, "--all", "--rank"),
		"common-cached": cached(common, corpus.Commonest),
		"recap":         clew(last, "recap", newest.ID),
		"files":         clew(counts("files.#", 1+shape.Turns+shape.Subagents), "files", newest.ID, "--format", "json"),
		"blame":         clew(lists(1, newest.ID), "blame", corpus.Edited),
		"stats":         clew(counts("total.messages", newest.Messages+2*shape.Sessions), "stats", "--all", "--format", "json"),
		"export":        clew(last, "export", newest.ID),
	}
}

func benchGrowth(b *bench) error {
	for _, d := range dimensions {
		if err := b.grow(d); err != nil {
			return err
		}
	}
	return nil
}

// grow races each command on the larger store against itself on the usual one.
func (b *bench) grow(d dimension) error {
	n := max(4, int(float64(d.usual)*b.scale))
	figure := func(name string) string { return fmt.Sprintf("%d %s: %s", growthFactor*n, d.name, name) }
	names := slices.DeleteFunc(strings.Fields(d.commands), func(name string) bool { return !b.wants(figure(name)) })
	if len(names) == 0 {
		return nil
	}
	var sides [2]map[string]command
	for i, size := range []int{n, growthFactor * n} {
		s, err := b.shapedStore(fmt.Sprintf("growth-%s-%d", strings.Fields(d.name)[0], size), d.shape(size))
		if err != nil {
			return err
		}
		sides[i] = b.growthCommands(s, d.shape(size))
	}
	for _, name := range names {
		r := race{
			name: figure(name), ours: sides[1][name],
			peer: "a tenth", peers: []command{sides[0][name]}, target: growthFactor * (1 + noise), memory: d.memory,
			memoryRatio: growthFactor,
		}
		if err := b.race(r); err != nil {
			return err
		}
	}
	return nil
}
