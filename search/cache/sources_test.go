package cache

import (
	"bytes"
	"context"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"clew/reader"
	"clew/reader/agents"
	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/search"
	"clew/search/prefilter"
	"clew/thread"
)

var exactly = cmp.Options{cmp.Exporter(func(reflect.Type) bool { return true }), cmpopts.EquateEmpty()}

// An opened is all that a command can learn from a thread.
type opened struct {
	Events   []thread.Event
	Usage    []thread.Usage
	Warnings []thread.Warning
}

func openAll(t *testing.T, c *catalog.Catalog, options reader.Options) (all []opened) {
	for found := range c.Sessions(t.Context(), catalog.Filter{}) {
		for _, subagent := range found.Threads(t.Context()) {
			open, err := found.Open(t.Context(), subagent, options)
			if err != nil {
				continue
			}
			got := opened{Events: readertest.Events(t, open.Thread), Warnings: open.Warnings}
			for i := range got.Events {
				failed := got.Events[i].Tool != nil && got.Events[i].Failed()
				if e := open.Entries[i]; e.CannotMatch || e.SurelyFails && !failed || failed && !e.MayFail {
					t.Errorf("%s: #%d has the entry %+v", found.Location.ID, i+1, e)
				}
			}
			for _, usage := range open.Usage {
				if options.Usage {
					usage.Time = usage.Time.Truncate(1e6)
					got.Usage = append(got.Usage, usage)
				}
			}
			all = append(all, got)
			readertest.Must(t, open.Close())
		}
	}
	return all
}

// A countingCache counts the threads that did not come from the store.
type countingCache struct {
	*Index
	served atomic.Int32
}

func (c *countingCache) Open(ctx context.Context, f *catalog.Session, subagent *thread.Subagent, options reader.Options) *thread.Thread {
	t := c.Index.Open(ctx, f, subagent, options)
	if t != nil {
		c.served.Add(1)
	}
	return t
}

// opensAlike fails unless every thread is the same with the cache, and returns how many that served.
func opensAlike(t *testing.T, newCache func() *Cache, options reader.Options) int {
	t.Helper()
	c := newCache()
	counting := &countingCache{Index: c.Use()}
	defer counting.Close(t.Context())
	c.Catalog.Cache = counting
	if diff := cmp.Diff(openAll(t, newCache().Catalog, options), openAll(t, c.Catalog, options), exactly); diff != "" {
		t.Errorf("threads opened with %+v (-raw +cached):\n%s", options, diff)
	}
	return int(counting.served.Load())
}

// findsAlike searches for some of the words that the threads hold.
func findsAlike(t *testing.T, newCache func() *Cache, random *rand.Rand) {
	t.Helper()
	var words []string
	for _, open := range openAll(t, newCache().Catalog, reader.Options{}) {
		for i := range open.Events {
			for text := range search.AllFields.Texts(&open.Events[i], thread.NoRole) {
				words = append(words, prefilter.Words(text)...)
			}
		}
	}
	for range min(len(words), 6) {
		a := everywhere(words[random.IntN(len(words))])
		a.options.Subagents = random.IntN(2) == 0
		query, err := search.Compile(a.text, a.syntax)
		readertest.Must(t, err)
		hits := func(c *catalog.Catalog) (all []search.Hit) {
			for hit := range search.New(c, query, a.options).Hits(t.Context()) {
				hit.Owner = nil
				all = append(all, *hit)
			}
			return all
		}
		want := hits(newCache().Catalog)
		c := newCache()
		index := c.Open(t.Context())
		a.options.Candidates, c.Catalog.Cache = index, index
		if diff := cmp.Diff(want, hits(c.Catalog), exactly); diff != "" {
			t.Errorf("%q (-raw +cached):\n%s", a.text, diff)
		}
		index.Close(t.Context())
	}
}

// fixtureHomes returns a function for each fixture, which fills a folder with it.
func fixtureHomes(t *testing.T) map[string]func(t *testing.T, home string) {
	folders, err := filepath.Glob("../../reader/agents/*/testdata/home")
	readertest.Must(t, err)
	scripts, err := filepath.Glob("../../testdata/databases/*.sql")
	readertest.Must(t, err)
	homes := map[string]func(*testing.T, string){}
	for _, folder := range append(folders, "../../testdata/demo") {
		name := filepath.Base(strings.TrimSuffix(filepath.ToSlash(folder), "/testdata/home"))
		homes[name] = func(t *testing.T, home string) { readertest.Must(t, os.CopyFS(home, os.DirFS(folder))) }
	}
	for _, path := range scripts {
		homes[filepath.Base(path)] = func(t *testing.T, home string) {
			script, err := os.ReadFile(path)
			readertest.Must(t, err)
			place, _, _ := strings.Cut(strings.TrimPrefix(string(script), "-- "), "\n")
			sqlitetest.Build(t, filepath.Join(home, place), string(script))
		}
	}
	return homes
}

// holdBack cuts each JSONL file of a home at a random line, and returns the rest of each.
func holdBack(t *testing.T, home string, random *rand.Rand) map[string][][]byte {
	rest := map[string][][]byte{}
	readertest.Must(t, filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		content, err := os.ReadFile(path)
		readertest.Must(t, err)
		lines := bytes.SplitAfter(content, []byte("\n"))
		kept := 1 + random.IntN(len(lines))
		rest[path] = lines[kept:]
		return os.WriteFile(path, bytes.Join(lines[:kept], nil), 0o600)
	}))
	return rest
}

func appendLines(t *testing.T, path string, lines [][]byte) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	readertest.Must(t, err)
	_, err = f.Write(bytes.Join(lines, nil))
	readertest.Must(t, err)
	readertest.Must(t, f.Close())
}

// Each source's files grow from a random point, are archived, and are swept.
func TestEverySourceAndTheArchiveGiveTheSameAnswers(t *testing.T) {
	for name, fill := range fixtureHomes(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(7, uint64(len(name))))
			home, own := t.TempDir(), t.TempDir()
			env := reader.Env{Home: home, OS: "linux"}
			newArchive := func() *archive.Archive {
				return &archive.Archive{Dir: filepath.Join(own, "archive"), Sources: agents.Builtin(), Env: env}
			}
			newCache := func() *Cache {
				return &Cache{
					Path: filepath.Join(own, "trigrams"), extendsShort: true, Warn: func(err error) { t.Error(err) },
					Catalog: &catalog.Catalog{Sources: agents.Builtin(), Env: env, Warn: reader.Ignore, Archive: newArchive()},
				}
			}
			agree := func() (served int) {
				t.Helper()
				findsAlike(t, newCache, random)
				return opensAlike(t, newCache, reader.Options{}) + opensAlike(t, newCache, reader.Options{Usage: true})
			}
			build := func() { readertest.Must(t, newCache().Build(t.Context())) }

			fill(t, home)
			rest := holdBack(t, home, random)
			build()
			agree()
			for path, lines := range rest {
				appendLines(t, path, lines[:len(lines)/2])
			}
			agree()
			build()
			for path, lines := range rest {
				appendLines(t, path, lines[len(lines)/2:])
			}
			agree()
			build()
			if agree() == 0 {
				t.Error("the cache served no thread of the store")
			}

			c := newCache().Catalog
			_, err := c.Archive.(*archive.Archive).Save(t.Context(), c, c.All(t.Context()), func(_, _ int64) {})
			readertest.Must(t, err)
			readertest.Must(t, os.RemoveAll(home))
			agree()
			build()
			if agree() == 0 {
				t.Error("the cache served no thread of the archive")
			}
		})
	}
}
