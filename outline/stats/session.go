package stats

import (
	"cmp"
	"context"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A cell is the part of a session that shares a model and a day.
type cell struct {
	model string
	day   int64 // since 1970
}

// A reading is what one session adds. Its usage is kept apart until it is known to be new.
type reading struct {
	project string // as a key
	session *thread.Session
	zone    *time.Location
	cells   map[cell]*Tally
	tools   map[string]*Tally
	usage   [][]thread.Usage // of each thread
	// The cell that was last asked for, which is as a rule the next too.
	latestCell  cell
	latestTally *Tally
}

func (r *reading) at(model string, unixMilli int64) *Tally {
	wanted := cell{cmp.Or(model, r.session.Model), r.dayOf(cmp.Or(unixMilli, r.session.LastActivity.UnixMilli()))}
	if r.latestTally == nil || wanted != r.latestCell {
		r.latestCell, r.latestTally = wanted, tallyAt(r.cells, wanted)
	}
	return r.latestTally
}

func (r *reading) dayOf(unixMilli int64) int64 {
	offset := 0
	if r.zone != time.UTC {
		_, offset = time.UnixMilli(unixMilli).In(r.zone).Zone()
	}
	return (unixMilli + 1000*int64(offset)) / millisPerDay
}

func (r *reading) read(ctx context.Context, found *catalog.Session, warn reader.Warn) {
	r.cells, r.tools = map[cell]*Tally{}, map[string]*Tally{}
	for _, agent := range found.Threads(ctx) {
		c, err := found.Open(ctx, agent, reader.Options{Usage: true})
		if err != nil {
			found.Warn(err)
			continue
		}
		if len(c.Usage) > 0 {
			r.usage = append(r.usage, c.Usage)
		}
		if agent != nil {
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
		if at := cmp.Or(e.UnixMilli, latest); tally == nil || r.dayOf(at) != day {
			tally, day = r.at("", at), r.dayOf(at)
		}
		if pause := time.Duration(e.UnixMilli-latest) * time.Millisecond; latest > 0 && pause > 0 && pause <= longestPause {
			tally.Active += pause
		}
		latest = max(latest, e.UnixMilli)
		switch e.Kind {
		case thread.Message:
			tally.Messages++
		case thread.Compaction:
			tally.Compactions++
		case thread.ToolCall:
			call := Tally{ToolCalls: 1}
			if e.SurelyFails {
				call.ToolFailures = 1
			} else if e.MayFail {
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
