package cache

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/search"
)

const (
	// searchPatience is how long a search waits for the lock.
	searchPatience = 50 * time.Millisecond
	// A search brings the cache up to date once it has had to scan leastBehind bytes raw, and begins
	// no further session after catchUpTime.
	leastBehind = 16 << 20
	catchUpTime = 500 * time.Millisecond
	// restTime is how long a file that cannot be extended, such as a database, must have been left
	// alone to be worth reading again.
	restTime = 10 * time.Minute
)

// Use returns an index for the catalog's sessions that reads nothing until it is first asked, and
// builds nothing but what its Close adds. It never fails: what it lacks is read from the stores.
func (c *Cache) Use() *Index {
	return &Index{cache: c, plans: map[*search.Request]func() []candidates{}}
}

// Open is Use for a search, which first builds the cache if that has never been done. Whatever goes
// wrong is reported to Warn.
func (c *Cache) Open(ctx context.Context) *Index {
	s := c.Use()
	s.mapping.Do(func() {}) // load does that
	s.loading.Do(func() {
		if s.load(ctx) == nil && s.file.built {
			return
		}
		s.file.close()
		s.readOnly = true
		err := c.catchUp(ctx, nil)
		if loaded := s.load(ctx); err != nil && loaded == nil && !errors.Is(err, errBusy) {
			c.warn("is incomplete", err)
		} else if loaded != nil && !errors.Is(err, errBusy) {
			c.warn("was not used", cmp.Or(err, loaded))
		}
	})
	return s
}

// catchUp reads the sessions with the given names for a while, or with nil all that the cache lacks.
func (c *Cache) catchUp(ctx context.Context, names map[uint64]bool) error {
	held, err := lock(ctx, c.Path, searchPatience)
	if err != nil {
		return err
	}
	defer held.Close()
	f, err := c.mapOrCreate(ctx, func(*file) error { return nil })
	if err != nil {
		return err
	}
	u := c.newUpdate(ctx, reader.Ignore)
	u.isBuild = names == nil
	if !u.isBuild {
		u.deadline = time.Now().Add(catchUpTime)
	}
	stale := slices.DeleteFunc(slices.Clone(u.catalog.All(ctx)), func(found *catalog.Session) bool {
		name := nameOf(found)
		return names != nil && !names[name] || f.byName[name] != nil && isCurrent(ctx, f.byName[name], found)
	})
	if err := u.write(ctx, f, stale, u.gone(ctx, f)); err != nil {
		return err
	}
	return c.tidy(ctx, false)
}

// fallBehind notes that the cache could not answer for a session.
func (each *session) fallBehind(ctx context.Context) {
	inUse := func(path string) bool { return time.Since(time.Unix(0, stampOf(path).Modified)).Abs() < restTime }
	if _, isCacheable := each.found.Handle.(reader.Cacheable); isCacheable || !slices.ContainsFunc(each.found.Handle.Files(ctx, reader.Scope{}), inUse) {
		each.behind.Store(weightOf(each.found, each.transcript.Size))
	}
}

// Close ends the use of the cache, when no thread that came from it is open any more. It deletes a
// file that proved damaged, and adds to one that is far behind the stores.
func (s *Index) Close(ctx context.Context) {
	s.file.close()
	var err error
	if names := s.behind(ctx); len(names) > 0 {
		err = s.cache.catchUp(ctx, names)
	}
	switch {
	case s.damaged.Load() || errors.Is(err, errDamaged):
		s.cache.warn("will be built anew", errDamaged)
		_ = os.Remove(s.cache.Path) // a writer that has it open adds to a file without a name
	case err != nil && !errors.Is(err, errBusy):
		s.cache.warn("was not brought up to date", err)
	}
}

// behind returns the names of the sessions that had to be scanned raw, if they are worth an update.
func (s *Index) behind(ctx context.Context) map[uint64]bool {
	var behind []*session
	var weight int64
	for _, each := range slices.AppendSeq([]*session{&s.unlisted}, maps.Values(s.sessions)) {
		if each.behind.Load() > 0 {
			behind, weight = append(behind, each), weight+each.behind.Load()
		}
	}
	if weight < leastBehind || s.readOnly || s.damaged.Load() {
		return nil
	}
	// Those that are hidden or unreadable stay behind for ever.
	names, quiet := map[uint64]bool{}, s.cache.Catalog.Clone(reader.Ignore)
	for _, each := range behind {
		_, err := quiet.Adopt(each.found.Source, []reader.Handle{each.found.Handle})[0].Describe(ctx)
		if err == nil || errors.Is(err, reader.ErrNoSession) {
			names[nameOf(each.found)] = true
			continue
		}
		weight -= each.behind.Load()
		if weight < leastBehind {
			return nil
		}
	}
	return names
}
