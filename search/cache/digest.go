package cache

import (
	"context"
	"slices"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/parallel"
)

// digestOf returns the hash of what a session holds in files that it shares with others, or 0.
func digestOf(ctx context.Context, f *catalog.Session) uint64 {
	if shared, ok := f.Handle.(reader.Digester); ok {
		return shared.Digest(ctx)
	}
	return 0
}

// hasSameContent reports whether a session is as it was, though others in its files have changed.
func hasSameContent(ctx context.Context, s *row, f *catalog.Session) bool {
	return s != nil && s.digest != 0 && s.digest == digestOf(ctx, f)
}

// restamp gives new stamps to the rows of the stale sessions that have the same content, and
// returns the other sessions. Hashing one takes a fraction of the time of reading it in again.
func (u *update) restamp(ctx context.Context, f *file, stale []*catalog.Session) []*catalog.Session {
	changed := slices.Clone(stale)
	parallel.Each(len(stale), func(i int) {
		s, x := f.byName[nameOf(stale[i])], indexer{found: stale[i]}
		if s == nil || s.digest == 0 || !u.deadline.IsZero() && time.Now().After(u.deadline) {
			return
		}
		if x.stamp(ctx, u.moment) != nil || !hasSameContent(ctx, s, stale[i]) {
			return
		}
		s.transcript, changed[i] = x.transcript, nil
		for scope, hash := range s.others {
			if hash != 0 {
				s.others[scope] = x.others[scope]
			}
		}
	})
	return slices.DeleteFunc(changed, func(found *catalog.Session) bool { return found == nil })
}
