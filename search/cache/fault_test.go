package cache

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/ownfile"
	"clew/search"
)

func (w *world) file() []byte {
	content, err := os.ReadFile(w.path())
	w.check(err)
	return content
}

// warned fails unless the cache has warned with those words, and forgets its warnings.
func (w *world) warned(words string) {
	w.Helper()
	if !slices.ContainsFunc(w.troubles, func(trouble string) bool { return strings.Contains(trouble, words) }) {
		w.Errorf("no warning says %q: %q", words, w.troubles)
	}
	w.troubles = nil
}

// smallWorld is built, and its ask has a hit that is loaded by its place in the cache.
func smallWorld(t *testing.T) (*world, ask) {
	t.Parallel()
	w := newWorld(t, 3)
	w.remove(w.logs[0])
	a := ask{text: w.said[len(w.said)-1]}
	if w.agrees(a, asItIs, nil) != 1 {
		t.Fatal("the word is not there once")
	}
	return w, a
}

func TestEveryBlobThatASearchReadsIsChecked(t *testing.T) {
	w, a := smallWorld(t)
	sound := w.file()
	f, err := mapFile(w.path(), w.cache(nil).rulesID())
	w.check(err)
	all := w.cache(reader.Ignore).Catalog.All(t.Context())
	r := f.byName[nameOf(all[slices.IndexFunc(all, func(f *catalog.Session) bool { return f.Location.ID == w.logs[len(w.logs)-1].id })])]
	h, err := f.head(r)
	w.check(err)
	d, err := f.directory(f.segments[0])
	w.check(err)
	first := queryFor(search.Required{{a.text}})[0][0]
	postings, err := d.find(0, first)
	w.check(err)
	f.close()
	for name, offset := range map[string]int64{
		"magic": 0, "header": int64(headerSize) - 9, "root": f.end - 1, "directory": f.segments[0].directory.offset,
		"page": d.pages[first/pageSize].offset, "postings": postings.offset,
		"head": r.region + r.head.offset, "entries": r.region + h.main.entries.end() - 1, "places": r.region + h.places[0].offset,
	} {
		flipped := slices.Clone(sound)
		flipped[offset] ^= 4
		w.check(os.WriteFile(w.path(), flipped, 0o600))
		if state := w.status().State; state != Damaged {
			t.Errorf("%s: the state is %s", name, state)
		}
		w.agrees(a, asItIs, nil)
		w.warned("damaged")
		w.agrees(a, asItIs, nil)
		if w.status().State != Ready || len(w.troubles) > 0 {
			t.Errorf("%s: the next search did not mend it: %q", name, w.troubles)
		}
	}
}

func TestAFileThatIsCutOrFlippedAnywhere(t *testing.T) {
	w, a := smallWorld(t)
	sound := w.file()
	for _, size := range []int{0, 5, headerSize, len(sound) / 2, len(sound) - 1} {
		w.check(os.WriteFile(w.path(), sound[:size], 0o600))
		w.agrees(a, asItIs, nil)
		w.warned("damaged")
	}
	for range 40 {
		flipped := slices.Clone(sound)
		flipped[w.IntN(len(flipped))] ^= 1 << w.IntN(8)
		w.check(os.WriteFile(w.path(), flipped, 0o600))
		w.agrees(everywhere(w.said[len(w.said)-1-w.IntN(300)]), asItIs, nil)
	}
}

func TestAFileThatIsCutWhileItIsMapped(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to cut it")
	}
	w, a := smallWorld(t)
	w.agrees(a, asItIs, func(s *Index) search.CandidateSource {
		w.check(os.Truncate(w.path(), 0))
		return s
	})
	w.warned("damaged")
}

func TestAFileOfAnotherVersionIsReplaced(t *testing.T) {
	w, a := smallWorld(t)
	later := w.file()
	later[len(magic)]++
	w.check(os.WriteFile(w.path(), later, 0o600))
	if state := w.status().State; state != Outdated {
		t.Errorf("the state is %s", state)
	}
	w.agrees(a, asItIs, nil)
	w.warned("another version")
	w.agrees(a, func(c *Cache) { c.otherRules = "the next release" }, nil)
	w.warned("another version")
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestAKillAtAnyMomentOfAnUpdate(t *testing.T) {
	w, _ := smallWorld(t)
	old := w.file()
	appends["append"](w, w.logs[0])
	a := everywhere(w.said[len(w.said)-1])
	w.build()
	whole := w.file()
	if !bytes.HasPrefix(whole[headerSize:], old[headerSize:]) {
		t.Fatal("an update changed bytes that a reader may be using")
	}
	// The header is written last, so a kill leaves the old one and any part of the rest.
	for _, size := range []int{len(old), len(old) + 1, (len(old) + len(whole)) / 2, len(whole)} {
		w.check(os.WriteFile(w.path(), slices.Concat(old, whole[len(old):size]), 0o600))
		w.add(filepath.Join(filepath.Dir(w.path()), ".tmp-1"), "half a copy")
		w.agrees(a, asItIs, nil)
		w.build()
		left, _ := filepath.Glob(filepath.Join(filepath.Dir(w.path()), ownfile.TempPattern))
		if status := w.status(); w.agrees(a, asItIs, nil) != 1 || status.Changed != 0 || len(left)+len(w.troubles) > 0 {
			t.Errorf("cut at %d: %+v, left %q, warnings %q", size, status, left, w.troubles)
		}
	}
}

// withRoom gives a cache a disk that is full after so many bytes.
func withRoom(room int) func(*Cache) {
	return func(c *Cache) {
		c.throughDisk = func(disk io.Writer) io.Writer {
			return writerFunc(func(p []byte) (int, error) {
				n, err := disk.Write(p[:min(len(p), room)])
				room -= n
				if n < len(p) {
					err = syscall.ENOSPC
				}
				return n, err
			})
		}
	}
}

func TestAFullDisk(t *testing.T) {
	w, a := smallWorld(t)
	old := w.file()
	appends["append"](w, w.logs[0])
	c := w.cache(reader.Ignore)
	withRoom(100)(c)
	if err := c.Build(t.Context()); !errors.Is(err, syscall.ENOSPC) || !bytes.Equal(w.file(), old) {
		t.Errorf("got %v, and %d bytes for %d", err, len(w.file()), len(old))
	}
	for _, room := range []int{0, 100, len(old) / 2} {
		_, err := c.Clear(t.Context())
		w.check(err)
		w.agrees(a, withRoom(room), nil)
		w.warned(syscall.ENOSPC.Error())
	}
}

func TestAFolderThatCannotBeWritten(t *testing.T) {
	w, a := smallWorld(t)
	w.agrees(a, func(c *Cache) { c.Path = filepath.Join(c.Path, "below a file") }, nil)
	w.warned("was not used")

	dir := filepath.Dir(w.path())
	w.check(os.Remove(w.path() + ".lock"))
	w.check(os.Chmod(dir, 0o500))
	defer func() { w.check(os.Chmod(dir, 0o700)) }()
	if os.WriteFile(filepath.Join(dir, "probe"), nil, 0o600) == nil {
		return // the tests run with rights that no mode limits
	}
	ways := &tally{ways: map[string]int{}}
	w.agrees(a, asItIs, ways.observe)
	if ways.ways["claude-code opened"] != 1 || len(w.troubles) > 0 {
		t.Errorf("a file that is there was not used: %v, %q", ways.ways, w.troubles)
	}
	w.agrees(a, func(c *Cache) { c.Path += "2" }, nil)
	w.warned("permission denied")
}

func TestEightSearchesAndBuildsAtOnce(t *testing.T) {
	w, a := smallWorld(t)
	w.check(os.Remove(w.path()))
	for range 3 {
		var all sync.WaitGroup
		for i := range 8 {
			all.Go(func() {
				if i%2 == 0 {
					w.build()
				}
				for range 3 {
					w.agrees(a, asItIs, nil)
				}
			})
		}
		all.Wait()
		// On a busy machine a search may tire of waiting for a build, and says so.
		w.troubles = slices.DeleteFunc(w.troubles, func(trouble string) bool { return strings.HasSuffix(trouble, errBusy.Error()) })
		if status := w.status(); status.State != Ready || status.Changed+status.Missing > 0 || len(w.troubles) > 0 {
			t.Errorf("%+v, warnings %q", status, w.troubles)
		}
		appends["append"](w, w.logs[1])
		w.remove(w.logs[0])
	}
}

func TestASearchDoesNotWaitForAStoppedWriter(t *testing.T) {
	w, a := smallWorld(t)
	w.check(os.Remove(w.path()))
	held, err := ownfile.Lock(w.path())
	w.check(err)
	defer held.Close()
	w.agrees(a, asItIs, nil)
	if w.status().State != Absent {
		t.Error("it was written without the lock")
	}
}
