package picker

import (
	"context"
	"slices"
	"strings"

	"clew/reader/catalog"
	"clew/thread"
)

// A family is a session with its forks and continuations, listed as a tree in place of the rows.
type family struct {
	rows  []*row
	leads []string // what stands before each title
	from  *row
}

// A relative is a session and how it came from its parent.
type relative struct {
	found    *catalog.Session
	session  *thread.Session
	parent   *relative
	how      string
	children []*relative
}

func (l *list) traceFamily(r *row) {
	l.start(&l.tracing, 0, func(ctx context.Context, apply applier) error {
		root := rootOf(relatives(ctx, l.Catalog, r.found), r.found)
		apply(func() {
			if root == nil || len(root.children) == 0 {
				l.say("No fork or continuation of this session is recorded.")
				return
			}
			l.family = &family{from: r}
			l.addFamily(root, 0)
			l.show()
		})
		return nil
	})
}

func (l *list) addFamily(member *relative, depth int) {
	if l.rowOf[member.found] == nil {
		l.rowOf[member.found] = &row{found: member.found, session: member.session}
	}
	var lead string
	if depth > 0 {
		lead = strings.Repeat("  ", min(depth-1, 8)) + "└ " + member.how + ": "
	}
	l.family.rows, l.family.leads = append(l.family.rows, l.rowOf[member.found]), append(l.family.leads, lead)
	for _, child := range member.children {
		l.addFamily(child, depth+1)
	}
}

func (l *list) leaveFamily() {
	l.shown, l.cursor, l.family = []*row{l.family.from}, 0, nil
	l.show()
}

// relatives returns the sessions of one's source, oldest first, linked to their parents. It
// includes those that were continued, which no listing holds.
func relatives(ctx context.Context, catalog *catalog.Catalog, of *catalog.Session) (all []*relative) {
	own, err := of.Describe(ctx)
	if err != nil {
		return nil
	}
	named := map[string]*relative{}
	for _, found := range catalog.All(ctx) {
		if found.Source.Name() != own.Source {
			continue
		}
		session, err := found.Describe(ctx)
		if err == nil && session.Project == own.Project {
			session, err = found.DescribeFully(ctx)
		}
		if err == nil {
			r := &relative{found: found, session: session}
			all, named[session.ID], named[session.HexID] = append(all, r), r, r
		}
	}
	slices.SortStableFunc(all, func(a, b *relative) int { return a.session.Created.Compare(b.session.Created) })
	for _, r := range all {
		link(r, named[r.session.ContinuedIn], "continued")
	}
	for _, r := range all {
		link(named[r.session.ForkedFrom], r, "fork")
		for _, earlier := range slices.Backward(r.session.Continues) {
			link(named[earlier.ID], r, "continued")
		}
	}
	return all
}

// link gives a child its parent, unless it has one or would become its own ancestor.
func link(parent, child *relative, how string) {
	if parent == nil || child == nil || child.parent != nil {
		return
	}
	for ancestor := parent; ancestor != nil; ancestor = ancestor.parent {
		if ancestor == child {
			return
		}
	}
	child.parent, child.how, parent.children = parent, how, append(parent.children, child)
}

func rootOf(all []*relative, found *catalog.Session) *relative {
	at := slices.IndexFunc(all, func(r *relative) bool { return r.found == found })
	if at < 0 {
		return nil
	}
	root := all[at]
	for root.parent != nil {
		root = root.parent
	}
	return root
}
