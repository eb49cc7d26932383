package outline

import (
	"cmp"
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"clew/reader"
	"clew/thread"
)

const (
	// longestPause is the longest silence between two events that still counts as active time.
	longestPause = 5 * time.Minute
	// statsBatch is how many sessions are read at once. They are added up in order between batches.
	statsBatch   = 128
	millisPerDay = 24 * 60 * 60 * 1000
)

// A Tally is the figures of some sessions. Events are those of main threads, without rewound
// turns; usage includes both these and subagents, since they were paid for.
type Tally struct {
	Sessions, Messages, Compactions, ToolCalls, ToolFailures, Subagents int
	Active                                                              time.Duration
	Input, Output, CacheRead, CacheWrite                                int64
	Cost                                                                float64
}

// Tokens returns the tokens of all four kinds.
func (t *Tally) Tokens() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

func (t *Tally) add(o *Tally) {
	t.Messages += o.Messages
	t.Compactions += o.Compactions
	t.ToolCalls += o.ToolCalls
	t.ToolFailures += o.ToolFailures
	t.Subagents += o.Subagents
	t.Active += o.Active
	t.Input += o.Input
	t.Output += o.Output
	t.CacheRead += o.CacheRead
	t.CacheWrite += o.CacheWrite
	t.Cost += o.Cost
}

// A Group is the tally of one source, model, project, day or tool. Name is empty if not recorded.
type Group struct {
	Name string
	Tally
}

// Stats is the figures of some sessions, in all and by group. Days are in UTC and rise; the other
// groups come busiest first.
type Stats struct {
	Total                                       Tally
	BySource, ByModel, ByProject, ByDay, ByTool []Group
}

// A cell is the part of a session that shares a model and a day.
type cell struct {
	model string
	day   int64 // since 1970
}

// A reading is what one session adds. Its usage is kept apart until it is known to be new.
type reading struct {
	session *thread.Session
	cells   map[cell]*Tally
	tools   map[string]*Tally
	usage   []thread.Usage
}

// tallyAt returns a map's tally for a key, adding it if it is new.
func tallyAt[K comparable](tallies map[K]*Tally, key K) *Tally {
	if tallies[key] == nil {
		tallies[key] = new(Tally)
	}
	return tallies[key]
}

func (r *reading) at(model string, unixMilli int64) *Tally {
	return tallyAt(r.cells, cell{cmp.Or(model, r.session.Model), cmp.Or(unixMilli, r.session.LastActivity.UnixMilli()) / millisPerDay})
}

// Measure reads sessions, with their subagents, and adds them up. A reply that forks share is paid
// for once, by the oldest of them. progress is told the bytes read so far.
func Measure(ctx context.Context, sessions []*reader.Found, warn reader.Warn, progress func(done, total int64)) (*Stats, error) {
	var readings []reading
	var done, total int64
	found := map[*thread.Session]*reader.Found{}
	for _, f := range sessions {
		if session, err := f.Session(ctx); err == nil {
			readings, found[session], total = append(readings, reading{session: session}), f, total+session.Size+1
		}
	}
	slices.SortFunc(readings, func(a, b reading) int {
		return cmp.Or(a.session.Created.Compare(b.session.Created), cmp.Compare(len(a.session.ForkedFrom), len(b.session.ForkedFrom)), reader.ByActivity(b.session, a.session))
	})
	sum := newSummer()
	for batch := range slices.Chunk(readings, statsBatch) {
		reader.InParallel(len(batch), func(i int) {
			if f := found[batch[i].session]; ctx.Err() == nil {
				batch[i].read(ctx, f, warn)
			}
		})
		for i := range batch {
			sum.add(&batch[i])
			done, batch[i] = done+batch[i].session.Size+1, reading{}
		}
		progress(done, total)
	}
	return sum.stats(), ctx.Err()
}

func (r *reading) read(ctx context.Context, found *reader.Found, warn reader.Warn) {
	r.cells, r.tools = map[cell]*Tally{}, map[string]*Tally{}
	for _, agent := range found.Threads(ctx) {
		c, err := found.Open(ctx, agent, reader.Options{Usage: true})
		if err != nil {
			found.Warn(err)
			continue
		}
		if r.usage = append(r.usage, c.Usage...); agent != nil {
			r.at("", 0).Subagents++
		} else if err := r.count(c.Thread); err != nil {
			found.Warn(err)
		}
		for _, warning := range c.Warnings {
			warn(warning)
		}
		_ = c.Close()
	}
}

func (r *reading) count(t *thread.Thread) error {
	var latest, day int64
	var tally *Tally
	for i := range t.Entries {
		e := &t.Entries[i]
		if e.Abandoned || e.Kind == thread.Extra {
			continue
		}
		if at := cmp.Or(e.UnixMilli, latest); tally == nil || at/millisPerDay != day {
			tally, day = r.at("", at), at/millisPerDay
		}
		if pause := time.Duration(e.UnixMilli-latest) * time.Millisecond; latest > 0 && pause > 0 && pause <= longestPause {
			tally.Active += pause
		}
		switch latest = max(latest, e.UnixMilli); e.Kind {
		case thread.Message:
			tally.Messages++
		case thread.Compaction:
			tally.Compactions++
		case thread.ToolCall:
			call := Tally{ToolCalls: 1}
			if e.MayFail {
				event, err := t.Load(i+1, thread.Plain)
				if err != nil {
					return err
				} else if event.Failed() {
					call.ToolFailures = 1
				}
			}
			tally.add(&call)
			tallyAt(r.tools, e.Name).add(&call)
		}
	}
	return nil
}

type summer struct {
	total                                  Tally
	sources, models, projects, days, tools map[string]*Tally
	projectNames                           map[string]string
	seed                                   maphash.Seed
	paid                                   map[uint64]struct{} // hashes of the replies counted so far
}

func newSummer() *summer {
	group := func() map[string]*Tally { return map[string]*Tally{} }
	return &summer{
		sources: group(), models: group(), projects: group(), days: group(), tools: group(),
		projectNames: map[string]string{}, seed: maphash.MakeSeed(), paid: map[uint64]struct{}{},
	}
}

func (s *summer) add(r *reading) {
	if r.cells == nil {
		return
	}
	s.addUsage(r)
	project := thread.PathKey(r.session.Project)
	s.projectNames[project] = r.session.Project
	counted := map[*Tally]bool{}
	addTo := func(group, part *Tally) {
		if group.add(part); !counted[group] {
			counted[group] = true
			group.Sessions++
		}
	}
	if len(r.cells) == 0 {
		r.at("", 0)
	}
	// In a fixed order, since a sum of costs depends on it.
	for _, at := range slices.SortedFunc(maps.Keys(r.cells), func(a, b cell) int { return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.model, b.model)) }) {
		day := time.UnixMilli(at.day * millisPerDay).UTC().Format(time.DateOnly)
		for _, group := range []*Tally{&s.total, tallyAt(s.sources, r.session.Source), tallyAt(s.projects, project), tallyAt(s.models, at.model), tallyAt(s.days, day)} {
			addTo(group, r.cells[at])
		}
	}
	for name, calls := range r.tools {
		addTo(tallyAt(s.tools, name), calls)
	}
}

func (s *summer) addUsage(r *reading) {
	priced := false
	for _, u := range r.usage {
		priced = priced || u.Cost > 0
		if u.Key != "" {
			before := len(s.paid)
			if s.paid[maphash.Comparable(s.seed, [2]string{r.session.Source, u.Key})] = (struct{}{}); len(s.paid) == before {
				continue
			}
		}
		r.at(u.Model, reader.Millis(u.Time)).add(&Tally{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Cost: u.Cost})
	}
	if !priced && r.session.Cost > 0 {
		r.at("", 0).Cost += r.session.Cost
	}
}

func (s *summer) stats() *Stats {
	byName := func(tallies map[string]*Tally) (groups []Group) {
		for _, name := range slices.Sorted(maps.Keys(tallies)) {
			groups = append(groups, Group{name, *tallies[name]})
		}
		return groups
	}
	busiest := func(tallies map[string]*Tally) []Group {
		groups := byName(tallies)
		slices.SortStableFunc(groups, func(a, b Group) int {
			return cmp.Or(b.Messages+b.ToolCalls-a.Messages-a.ToolCalls, cmp.Compare(b.Tokens(), a.Tokens()))
		})
		return groups
	}
	stats := &Stats{Total: s.total, BySource: busiest(s.sources), ByModel: busiest(s.models), ByProject: busiest(s.projects), ByDay: byName(s.days), ByTool: busiest(s.tools)}
	for i, group := range stats.ByProject {
		stats.ByProject[i].Name = s.projectNames[group.Name]
	}
	return stats
}
