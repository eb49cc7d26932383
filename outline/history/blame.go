package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"clew/reader/catalog"
	"clew/reader/parallel"
	"clew/thread"
)

// A Touch is what one session did to a file.
type Touch struct {
	Owner   *catalog.Session
	Session *thread.Session
	Ops     []Operation // in order
	Latest  Operation   // its last change to the file, or failing that its last read
	Prompt  Prompt      // that led to Latest
	// CopyOf is the Hex ID of the session that made these calls, if this one only repeats them.
	CopyOf string
}

// Blame returns the sessions that touched a file, by the time of Latest, newest first, and at most
// limit of them unless that is 0. If there is none, sameNameFiles are other paths that end in the same name.
func Blame(ctx context.Context, catalog *catalog.Catalog, filter catalog.Filter, q Query, limit int) (touches []Touch, sameNameFiles []string, err error) {
	s := newScan(q)
	var made originals
	for _, v := range s.visits(ctx, catalog, filter, s.matches) {
		touch := Touch{Owner: v.found, Session: v.session}
		for _, op := range v.ops {
			touch.add(op, made.of(&op))
		}
		touches = append(touches, touch)
	}
	slices.SortStableFunc(touches, func(a, b Touch) int { return cmp.Compare(b.Latest.when.at, a.Latest.when.at) })
	touches = touches[:min(len(touches), cmp.Or(limit, len(touches)))]
	parallel.Each(len(touches), func(i int) {
		var err error
		touches[i].Prompt, err = promptOf(ctx, touches[i].Owner, &touches[i].Latest)
		if err != nil {
			touches[i].Owner.Warn(err)
		}
	})
	if len(touches) == 0 {
		sameNameFiles = s.sameNameFiles(ctx, catalog, filter)
	}
	return touches, sameNameFiles, ctx.Err()
}

// sameNameFiles takes a second, wider scan, which is worth its time only to explain an empty answer.
func (s *scan) sameNameFiles(ctx context.Context, catalog *catalog.Catalog, filter catalog.Filter) []string {
	wide, others := scan{Query: s.Query, filter: s.byName}, sameNameSet{name: thread.Base(s.Paths[0]), paths: map[string]bool{}}
	wide.visits(ctx, catalog, filter, func(op *thread.FileOp) bool {
		if s.Ops.has(op.Op) {
			others.note(op.Path)
		}
		return false
	})
	return others.sorted()
}

// A sameNameSet gathers the paths that end in a name. It keeps none of their operations, of which
// a store has very many for a name like main.go. It is safe for concurrent use.
type sameNameSet struct {
	name  string
	mu    sync.Mutex
	paths map[string]bool
}

func (n *sameNameSet) note(path string) {
	if strings.EqualFold(thread.Base(path), n.name) {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.paths[path] = true
	}
}

func (n *sameNameSet) sorted() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Sorted(maps.Keys(n.paths))
}

func (t *Touch) add(op Operation, original thread.Address) {
	first := t.Ops == nil
	if first || op.Op != thread.OpRead || t.Latest.Op == thread.OpRead {
		t.Latest = op
	}
	if original.Session == t.Session.HexID {
		t.CopyOf = ""
	} else if first {
		t.CopyOf = original.Session
	}
	t.Ops = append(t.Ops, op)
}
