package cache

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/parallel"
)

const (
	// batchTrigrams bounds the memory of a build, at some 8 bytes each.
	batchTrigrams = 12 << 20
	// A file is copied when it has more segments than mostSegments, or when garbage is more than
	// half of it and more than leastGarbage.
	mostSegments = 64
	leastGarbage = 1 << 20
)

// Build makes the cache hold the catalog's sessions as they are now, and none that is gone or hidden.
// It checks all of the file, reads only the sessions that have changed, and waits for any other
// writer. A session that cannot be read is reported to the catalog and left out.
func (c *Cache) Build(ctx context.Context) error {
	held, err := lock(ctx, c.Path, 0)
	if err != nil {
		return err
	}
	defer held.Close()
	f, err := c.mapOrCreate(ctx, (*file).verify)
	if err != nil {
		return err
	}
	u := c.newUpdate(ctx, c.Catalog.Warn)
	u.isBuild = true
	stale, drop := u.compare(ctx, f)
	if err := u.write(ctx, f, stale, drop); err != nil {
		return err
	}
	// What was dropped may be what the user has hidden, so its trigrams go too.
	return c.tidy(ctx, len(drop) > 0)
}

// mapOrCreate maps the file, after putting an empty one in place of one that fails a check.
func (c *Cache) mapOrCreate(ctx context.Context, check func(*file) error) (*file, error) {
	f, err := mapFile(c.Path, c.rulesID())
	if err == nil {
		err = check(f)
		if err == nil {
			return f, nil
		}
		f.close()
	}
	if errors.Is(err, errDamaged) || errors.Is(err, errOutdated) {
		c.warn("is being built anew", err)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := c.replace(ctx, nil); err != nil {
		return nil, err
	}
	return mapFile(c.Path, c.rulesID())
}

// tidy copies the live parts of the file, if it must or that is worth the time.
func (c *Cache) tidy(ctx context.Context, must bool) error {
	f, err := mapFile(c.Path, c.rulesID())
	if err != nil {
		return err
	}
	defer f.close()
	if garbage := f.end - f.liveSize(); must || len(f.segments) > mostSegments || garbage > max(f.end/2, leastGarbage) {
		return c.replace(ctx, f)
	}
	return nil
}

// An update reads sessions into the cache. It has a catalog of its own, whose handles know nothing
// from before its moment, and whose warnings do not become a search's.
type update struct {
	*Cache
	catalog  *catalog.Catalog
	moment   time.Time
	isBuild  bool      // it is to read all sessions
	deadline time.Time // after which it begins no session; zero for none
}

func (c *Cache) newUpdate(ctx context.Context, warn reader.Warn) *update {
	time.Sleep(fineTick) // lets all that was written before now settle
	u := &update{Cache: c, catalog: c.Catalog.Clone(warn), moment: time.Now()}
	u.catalog.All(ctx)
	return u
}

// compare returns the sessions that must be read, and the names of the rows that must go.
func (u *update) compare(ctx context.Context, f *file) (stale []*catalog.Session, drop map[uint64]bool) {
	all := u.catalog.All(ctx)
	hidden, current := make([]bool, len(all)), make([]bool, len(all))
	parallel.Each(len(all), func(i int) {
		if s := f.byName[nameOf(all[i])]; s != nil {
			_, err := all[i].Describe(ctx)
			hidden[i], current[i] = errors.Is(err, catalog.ErrHidden), isCurrent(ctx, s, all[i])
		}
	})
	drop = u.gone(ctx, f)
	for i, found := range all {
		if hidden[i] {
			drop[nameOf(found)] = true
		} else if !current[i] {
			stale = append(stale, found)
		}
	}
	return stale, drop
}

// gone returns the names of the rows that the catalog lacks and that are no longer true. Those that
// are may be of sources or roots that it leaves out.
func (u *update) gone(ctx context.Context, f *file) map[uint64]bool {
	drop, listed := map[uint64]bool{}, map[uint64]bool{}
	for _, found := range u.catalog.All(ctx) {
		listed[nameOf(found)] = true
	}
	for i := range f.rows {
		if s := &f.rows[i]; !listed[s.name] {
			if h, err := f.head(s); err != nil || stampOf(h.path).hash() != s.transcript {
				drop[s.name] = true
			}
		}
	}
	return drop
}

// isCurrent reports whether no file of a session has changed.
func isCurrent(ctx context.Context, s *row, f *catalog.Session) bool {
	current := s.transcript == stampOf(f.Location.Path).hash()
	for scope := range scope(scopes) {
		current = current && (s.others[scope] == 0 || s.others[scope] == stampOthers(ctx, f, scope, stampOf))
	}
	return current
}

// write closes f and adds sessions to it, on all cores. It commits batch by batch, so that an
// interrupted build keeps most of its work.
func (u *update) write(ctx context.Context, f *file, stale []*catalog.Session, drop map[uint64]bool) error {
	sessions := u.restamp(ctx, f, stale)
	f.close()
	disk, err := os.OpenFile(u.Path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer disk.Close()
	w := u.newWriter(disk, f.end)
	w.segments, w.rows = f.segments, slices.DeleteFunc(f.rows, func(s row) bool { return drop[s.name] })
	w.built = f.built || u.isBuild

	reading, stop := context.WithCancel(ctx)
	defer stop()
	read := make(chan *indexed, 256)
	go func() {
		defer close(read)
		u.indexAll(reading, sessions, read)
	}()
	var batch []*indexed
	size := 0
	for s := range read {
		batch, size = append(batch, s), size+len(s.trigrams[0])+len(s.trigrams[1])
		if size >= batchTrigrams && w.err == nil {
			w.addBatch(batch)
			batch, size = nil, 0
			if w.commit() != nil {
				stop()
			}
		}
	}
	if len(batch) > 0 {
		w.addBatch(batch)
	}
	if len(batch)+len(drop) > 0 || len(sessions) < len(stale) || w.built != f.built {
		_ = w.commit()
	}
	return errors.Join(w.err, ctx.Err())
}

func (u *update) indexAll(ctx context.Context, sessions []*catalog.Session, read chan<- *indexed) {
	var total int64
	var done atomic.Int64
	weights := make([]int64, len(sessions))
	for i, f := range sessions {
		weights[i] = weightOf(f, stampOf(f.Location.Path).Size)
		total += weights[i]
	}
	pool := sync.Pool{New: func() any { return newCutters() }}
	parallel.Each(len(sessions), func(i int) {
		if ctx.Err() != nil || !u.deadline.IsZero() && time.Now().After(u.deadline) {
			return
		}
		c := pool.Get().(*cutters)
		switch s, err := u.index(ctx, sessions[i], c); {
		case err == nil:
			pool.Put(c)
			read <- s
		case !errors.Is(err, errUnsettled) && !errors.Is(err, catalog.ErrHidden):
			sessions[i].Warn(err)
		}
		if u.Progress != nil {
			u.Progress(done.Add(weights[i]), total)
		}
	})
}

// weightOf guesses what a session costs to scan, in bytes, given the size of its transcript.
// Unless the reader is a Cacheable, that may be a database with many others in it.
func weightOf(f *catalog.Session, size int64) int64 {
	const opening, mostShared = 64 << 10, 1 << 20
	if _, ok := f.Handle.(reader.Cacheable); !ok {
		size = min(size, mostShared)
	}
	return opening + size
}
