package picker

import (
	"context"
	"slices"
	"strings"

	"clew/cmd/clew/settings"
	"clew/reader/catalog"
	"clew/thread"
)

// A row is one session.
type row struct {
	found   *catalog.Session
	session *thread.Session // replaced, never changed, when its tags change
	preview *preview        // nil until it has been read
}

func (r *row) bookmarked() bool { return slices.Contains(r.session.Tags, settings.Bookmark) }

func (r *row) address() thread.Address { return thread.Address{Session: r.session.HexID} }

// The list is the first screen: the sessions that pass the filters and match the query.
type list struct {
	*model
	loaded  []*row // newest first
	rowOf   map[*catalog.Session]*row
	here    catalog.Filter // only its Project and Trees
	widened bool           // to all projects
	filters filters
	order   int // in orders
	family  *family

	query    string
	admitted []*row // by the scope and filters, in order
	titled   []*row // those of them whose title matches
	passages map[*catalog.Session]*passage
	ranked   []*passage // by meaning, the best first
	shown    []*row

	cursor, first int
	moved         bool // the cursor stays with its session while rows arrive
	page          int  // rows on the screen
	previewed     *row
	stale         bool   // the search of content is yet to start
	emptiness     string // why the stores hold no session

	loading, searching, previewing, sifting, tracing job
}

func newList(m *model) *list {
	return &list{
		model: m, rowOf: map[*catalog.Session]*row{}, widened: m.All, query: m.Query, stale: true,
		here: catalog.Filter{Project: m.Filter.Project, Trees: m.Filter.Trees},
	}
}

// load starts to list the sessions of all projects.
func (m *model) load() {
	l, filter := m.list, m.Filter
	filter.Project, filter.Trees = "", nil
	m.start(&l.loading, 0, func(ctx context.Context, apply applier) error {
		var dirs []string
		if m.Filter.Project == "" && len(m.Filter.Trees) == 0 && m.Catalog.Dir != "" {
			dirs = catalog.Spellings(m.Catalog.Dir)
		}
		gather(func(yield func(*row) bool) {
			for found, session := range m.Catalog.Sessions(ctx, filter) {
				yield(&row{found: found, session: session})
			}
		}, apply, func(rows []*row) { l.add(rows, dirs) })
		if len(m.Catalog.All(ctx)) == 0 {
			emptiness := m.Catalog.Emptiness()
			apply(func() { l.emptiness = emptiness })
		}
		return nil
	})
}

// add takes in rows. The current project is the longest so far that holds one of dirs, since to
// wait for Catalog.CurrentProject can be to wait for every session.
func (l *list) add(rows []*row, dirs []string) {
	for _, r := range rows {
		l.loaded, l.rowOf[r.found] = append(l.loaded, r), r
		project := r.session.Project
		if len(project) > len(l.here.Project) && slices.ContainsFunc(dirs, func(dir string) bool { return thread.Within(dir, project) }) {
			l.here.Project = project
		}
	}
	l.admit()
}

func (l *list) hasProject() bool { return l.here.Project != "" || len(l.here.Trees) > 0 }

func (l *list) narrowed() bool { return l.hasProject() && !l.widened }

// inScope returns the rows of the project, or of all.
func (l *list) inScope() []*row {
	if !l.narrowed() {
		return slices.Clone(l.loaded)
	}
	return slices.DeleteFunc(slices.Clone(l.loaded), func(r *row) bool { return !l.here.AdmitsDescription(r.found, r.session) })
}

// admit applies the scope, the filters and the order, and matches the titles.
func (l *list) admit() {
	l.admitted = slices.DeleteFunc(l.inScope(), func(r *row) bool { return !l.filters.admit(r) })
	reordered := l.order > 0
	if reordered {
		compare := catalog.SessionOrder(orders[l.order])
		slices.SortStableFunc(l.admitted, func(a, b *row) int { return compare(a.session, b.session) })
	}
	l.titled = l.admitted
	if words := strings.TrimSpace(l.query); words != "" {
		l.titled = nil
		for _, found := range catalog.MatchTitles(l.ctx, foundOf(l.admitted), words, reordered) {
			l.titled = append(l.titled, l.rowOf[found])
		}
		l.titled = append(l.withID(words), l.titled...)
	}
	l.show()
}

// withID returns the rows, other than those matched by title, with an id that begins with text.
func (l *list) withID(text string) (rows []*row) {
	const leastPrefix = 6
	for _, r := range l.admitted {
		isPrefix := strings.HasPrefix(r.session.HexID, text) || strings.HasPrefix(r.session.ID, text)
		if isPrefix && len(text) >= leastPrefix && !slices.Contains(l.titled, r) {
			rows = append(rows, r)
		}
	}
	return rows
}

// show lists the matches by title, and after them those by content.
func (l *list) show() {
	selected := l.selected()
	l.shown = slices.Clone(l.titled)
	if l.family != nil {
		l.shown = l.family.rows
	} else if _, isQuestion := l.question(); isQuestion {
		l.shown = l.rankedRows()
	} else if len(l.passages) > 0 {
		isTitled := setOf(l.titled)
		for _, r := range l.admitted {
			if l.passages[r.found] != nil && !isTitled[r.found] {
				l.shown = append(l.shown, r)
			}
		}
	}
	if at := slices.Index(l.shown, selected); !l.moved {
		l.cursor = 0
	} else if at >= 0 {
		l.cursor = at
	}
	l.cursor = within(l.cursor, len(l.shown))
}

// refresh follows a change of the query, scope or filters.
func (l *list) refresh() {
	l.searching.stop()
	l.tracing.stop()
	l.family, l.stale = nil, true
	l.admit()
}

func (l *list) selected() *row {
	if l.cursor < len(l.shown) {
		return l.shown[l.cursor]
	}
	return nil
}

// keepUp starts the jobs that the state of the list calls for.
func (l *list) keepUp() {
	if l.stale && !l.loading.running() && !l.sifting.running() {
		l.stale = false
		l.searchContent()
	}
	if r := l.selected(); r != l.previewed {
		l.previewed = r
		l.loadPreview(r)
	}
}

func foundOf(rows []*row) []*catalog.Session {
	found := make([]*catalog.Session, len(rows))
	for i, r := range rows {
		found[i] = r.found
	}
	return found
}

func setOf(rows []*row) map[*catalog.Session]bool {
	set := make(map[*catalog.Session]bool, len(rows))
	for _, r := range rows {
		set[r.found] = true
	}
	return set
}
