package catalog

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"clew/reader"
	"clew/reader/parallel"
	"clew/thread"
)

// withoutCopies keeps one of the sessions that share a format and an id, and keeps their order.
// Only such sessions are read.
func withoutCopies(ctx context.Context, found []*Session) []*Session {
	groups := groupsOfCopies(found)
	if len(groups) == 0 {
		return found
	}
	fullest := make([]*Session, len(groups))
	parallel.Each(len(groups), func(i int) { fullest[i] = fullestCopy(ctx, groups[i]) })
	dropped := map[*Session]bool{}
	for i, group := range groups {
		for _, session := range group {
			dropped[session] = session != fullest[i]
		}
	}
	return slices.DeleteFunc(found, func(session *Session) bool { return dropped[session] })
}

func groupsOfCopies(found []*Session) (groups [][]*Session) {
	type identity struct{ format, key string }
	formats := map[string]string{}
	first := make(map[identity]*Session, len(found))
	groupOf := map[*Session]int{} // by its first member
	for _, session := range found {
		name := session.Source.Name()
		if formats[name] == "" {
			formats[name] = cmp.Or(session.Source.Client().Format, name)
		}
		id := identity{formats[name], session.key()}
		original := first[id]
		if original == nil {
			first[id] = session
			continue
		}
		if _, grouped := groupOf[original]; !grouped {
			groupOf[original] = len(groups)
			groups = append(groups, []*Session{original})
		}
		groups[groupOf[original]] = append(groups[groupOf[original]], session)
	}
	return groups
}

// fullestCopy returns the copy whose conversation goes on longest, then the largest, then the first.
// The time of a file says nothing: a stub without messages, or an old copy, may be the newer one.
func fullestCopy(ctx context.Context, copies []*Session) *Session {
	if areAlike(copies) {
		return copies[0]
	}
	var best *Session
	var described thread.Session
	failures := map[*Session]error{}
	for _, session := range copies {
		switch d, err := session.Recorded(ctx); {
		case errors.Is(err, reader.ErrNoSession):
		case err != nil:
			failures[session] = err
		case best == nil || holdsMore(&d, &described):
			best, described = session, d
		}
	}
	for _, session := range copies {
		switch err := failures[session]; {
		case err != nil && best == nil:
			best = session // describing it says what is wrong
		case err != nil:
			session.Warn(err)
		}
	}
	return cmp.Or(best, copies[0])
}

func holdsMore(a, b *thread.Session) bool {
	return cmp.Or(a.LastActivity.Compare(b.LastActivity), cmp.Compare(a.Size, b.Size)) > 0
}

// areAlike reports whether each copy is a file of its own, and all have one size, as in a copied home.
func areAlike(copies []*Session) bool {
	var size int64
	for i, session := range copies {
		info, err := os.Stat(session.Location.Path)
		if err != nil || !info.ModTime().Equal(session.Location.Modified) || i > 0 && info.Size() != size {
			return false
		}
		size = info.Size()
	}
	return true
}
