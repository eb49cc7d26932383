// Package stats counts the events, tokens and cost of sessions.
package stats

import (
	"cmp"
	"context"
	"slices"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/parallel"
	"clew/thread"
)

const (
	// longestPause is the longest silence between two events that still counts as active time.
	longestPause = 5 * time.Minute
	// statsBatch is how many sessions are read at once. They are added up in order while the next are read.
	statsBatch   = 64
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

// Stats is the figures of some sessions, in all and by group. Days rise; the other groups
// come busiest first.
type Stats struct {
	Total                                       Tally
	BySource, ByModel, ByProject, ByDay, ByTool []Group
}

// tallyAt returns a map's tally for a key, adding it if it is new.
func tallyAt[K comparable](tallies map[K]*Tally, key K) *Tally {
	tally := tallies[key]
	if tally == nil {
		tally = new(Tally)
		tallies[key] = tally
	}
	return tally
}

// Measure reads sessions, with their subagents, and adds them up. A reply that forks share is paid
// for once, by the oldest of them. Days are those of zone. progress is told the bytes read so far.
func Measure(
	ctx context.Context, sessions []*catalog.Session, zone *time.Location, warn reader.Warn, progress func(done, total int64),
) (*Stats, error) {
	var readings []reading
	var done, total int64
	found := map[*thread.Session]*catalog.Session{}
	for _, f := range sessions {
		if session, err := f.Describe(ctx); err == nil {
			readings = append(readings, reading{session: session, project: f.ProjectKey(session.Project), zone: zone})
			found[session] = f
			total += session.Size + 1
		}
	}
	slices.SortFunc(readings, func(a, b reading) int {
		return cmp.Or(a.session.Created.Compare(b.session.Created), cmp.Compare(len(a.session.ForkedFrom), len(b.session.ForkedFrom)), catalog.ByActivity(b.session, a.session))
	})
	sum := newSummer(total)
	var read []reading
	addRead := func() {
		for i := range read {
			sum.add(&read[i])
			read[i] = reading{}
		}
	}
	for batch := range slices.Chunk(readings, statsBatch) {
		parallel.Each(1+len(batch), func(i int) {
			if i == 0 {
				addRead()
			} else if ctx.Err() == nil {
				batch[i-1].read(ctx, found[batch[i-1].session], warn)
			}
		})
		read = batch
		for i := range batch {
			done += batch[i].session.Size + 1
		}
		progress(done, total)
	}
	addRead()
	return sum.stats(), ctx.Err()
}
