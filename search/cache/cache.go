package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"clew/reader/catalog"
)

// A Cache is the file at a path, which need not exist, and the sessions that it is for.
type Cache struct {
	Path    string
	Catalog *catalog.Catalog
	// Warn takes trouble with the cache itself, which must not reach standard output.
	Warn func(error)
	// Progress, if set, is told how far a build has come. It is called concurrently.
	Progress func(done, total int64)

	throughDisk  func(io.Writer) io.Writer // lets tests fill the disk
	extendsShort bool                      // lets tests extend any thread
	otherRules   string                    // lets tests be another version
}

// rulesID tells this clew from any that would fill the file differently. Case is folded by Go's tables.
func (c *Cache) rulesID() uint64 {
	return xxhash.Sum64String(cmp.Or(c.otherRules, rules) + unicode.Version)
}

func (c *Cache) warn(outcome string, cause error) {
	if !errors.Is(cause, context.Canceled) {
		c.Warn(fmt.Errorf("the cache %s: %w", outcome, cause))
	}
}

// A State says whether a cache can be used.
type State string

// The states.
const (
	Ready    State = "ready"
	Absent   State = "absent"
	Outdated State = "outdated"
	Damaged  State = "damaged"
)

// A Status compares the cache with the stores.
type Status struct {
	State State
	Size  int64
	// The catalog's sessions, less the hidden ones, by whether the cache has them as they are.
	Current, Changed, Missing int
}

// Status checks all of the file, and writes nothing.
func (c *Cache) Status(ctx context.Context) (Status, error) {
	status := Status{State: Ready, Size: stampOf(c.Path).Size}
	f, err := mapFile(c.Path, c.rulesID())
	if err == nil {
		defer f.close()
		err = f.verify()
	}
	switch {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist):
		status.State = Absent
	case errors.Is(err, errOutdated):
		status.State = Outdated
	case errors.Is(err, errDamaged):
		status.State = Damaged
	default:
		return status, err
	}
	all := c.Catalog.All(ctx)
	catalog.DescribeAll(ctx, all)
	for _, found := range all {
		switch _, unlisted := found.Describe(ctx); {
		case unlisted != nil:
		case err != nil || f.byName[nameOf(found)] == nil:
			status.Missing++
		case isCurrent(ctx, f.byName[nameOf(found)], found) || hasSameContent(ctx, f.byName[nameOf(found)], found):
			status.Current++
		default:
			status.Changed++
		}
	}
	return status, ctx.Err()
}

// verify checks every live blob.
func (f *file) verify() error {
	for _, s := range f.segments {
		d, err := f.directory(s)
		for i := 0; i < len(classes)*trigrams && err == nil; i++ {
			var at blob
			at, err = d.find(i/trigrams, trigram(i))
			if at.length > 0 {
				_, err = f.read(at)
			}
		}
		if err != nil {
			return err
		}
	}
	for i := range f.rows {
		h, err := f.head(&f.rows[i])
		if err != nil {
			return err
		}
		blobs := slices.Concat(h.places, []blob{h.state, h.main.entries, h.main.usage})
		for _, agent := range h.subagents {
			blobs = append(blobs, agent.entries, agent.usage)
		}
		for _, at := range blobs {
			if _, err := f.readIn(&f.rows[i], at); err != nil {
				return err
			}
		}
	}
	return nil
}

// Clear deletes the file, once no other process is writing it, and returns the size that it had.
func (c *Cache) Clear(ctx context.Context) (size int64, err error) {
	if _, err := os.Lstat(c.Path); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	held, err := lock(ctx, c.Path, 0)
	if err != nil {
		return 0, err
	}
	defer held.Close()
	size = stampOf(c.Path).Size
	if err := os.Remove(c.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	return size, nil
}
