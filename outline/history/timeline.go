package history

import (
	"context"
	"slices"
	"time"

	"clew/reader/catalog"
	"clew/thread"
)

// A Group is the operations of one session, in order.
type Group struct {
	Owner   *catalog.Session
	Session *thread.Session
	Ops     []Operation
}

// Timeline returns the operations that match a query within the filter's span of time, grouped by
// session in the order of their first. A call that forks repeat is given once, where it was made.
// Unless limit is 0, only that many of the newest are kept, and omitted counts the others.
func Timeline(ctx context.Context, stores *catalog.Catalog, filter catalog.Filter, q Query, limit int) (groups []Group, omitted int, err error) {
	s := newScan(q)
	var all []Operation
	var made originals
	found := map[*thread.Session]*catalog.Session{}
	for _, v := range s.visits(ctx, stores, filter, s.matches) {
		for _, op := range v.ops {
			if made.of(&op) == op.Address && inSpan(op.Time, &filter) {
				all, found[op.Session] = append(all, op), v.found
			}
		}
	}
	inOrder(all)
	if limit > 0 {
		omitted = max(len(all)-limit, 0)
	}
	places := map[*thread.Session]int{}
	for _, op := range all[omitted:] {
		place, begun := places[op.Session]
		if !begun {
			place, places[op.Session] = len(groups), len(groups)
			groups = append(groups, Group{Owner: found[op.Session], Session: op.Session})
		}
		groups[place].Ops = append(groups[place].Ops, op)
	}
	return groups, omitted, ctx.Err()
}

func inSpan(t time.Time, filter *catalog.Filter) bool {
	return t.IsZero() || !t.Before(filter.Since) && (filter.Until.IsZero() || t.Before(filter.Until))
}

// Outcome returns the path at which the operation left the file.
func (op *Operation) Outcome() string {
	if op.MovedTo != "" {
		return op.MovedTo
	}
	return op.Path
}

// PathsOf returns each Outcome of the groups' operations once, sorted.
func PathsOf(groups []Group) (paths []string) {
	for _, group := range groups {
		for i := range group.Ops {
			paths = append(paths, group.Ops[i].Outcome())
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
