package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
	"clew/thread"
)

// A history is the handle of a session that is read from the archive, in whole or in part.
type history struct {
	location  reader.Location
	records   []*record      // oldest first
	held      thread.Session // what they say
	versions  []*version     // oldest first, and the original last
	original  reader.Handle  // nil if it is gone
	condition condition      // of the original
	databases *databases

	describeOnce sync.Once
	described    thread.Session
}

var _ interface {
	reader.Handle
	reader.Prefilterer
	reader.Spawner
	reader.WorkflowRunner
	reader.Continuer
	reader.Digester
} = (*history)(nil)

func (h *history) Location() reader.Location { return h.location }

// Describe calls a session archived if its original is no conversation, or only a part of its copy.
func (h *history) Describe(ctx context.Context) (thread.Session, error) {
	h.describeOnce.Do(func() { h.described = h.describe(context.WithoutCancel(ctx)) })
	return h.described, nil
}

func (h *history) describe(ctx context.Context) thread.Session {
	held, last := h.held, h.records[len(h.records)-1]
	if h.original == nil {
		return held
	}
	own, err := h.original.Describe(ctx) // opening it reports an error
	isNewer := own.LastActivity.After(last.LastActivity) || own.LastActivity.IsZero() && h.condition.grown
	holdsLess := h.condition.shrunk || len(h.condition.missing) > 0 || own.LastActivity.Before(last.LastActivity)
	// The client can still reopen a session of which it has deleted some rows.
	if err != nil || !isNewer && holdsLess && !last.Files[0].isDatabase() {
		held.Transcript = h.latestCopy()
		return held
	}
	return followedBy(held, own)
}

func (h *history) latestCopy() string {
	for _, v := range slices.Backward(h.versions) {
		if len(v.copies) > 0 && v.asideOf == "" {
			return v.path
		}
	}
	return ""
}

// Files names all the copies that events are read from, whatever the scope, since damage to any of
// them is reported with every thread.
func (h *history) Files(ctx context.Context, scope reader.Scope) (paths []string) {
	if h.original != nil {
		paths = slices.Clone(h.original.Files(ctx, scope))
	}
	for _, v := range h.versions {
		for _, f := range v.copies {
			if !f.Sidecar || scope.Sidecars {
				paths = append(paths, f.in(v.dir))
			}
		}
	}
	return paths
}

func (h *history) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	for _, v := range slices.Backward(h.versions) {
		if may, err := v.mayMatch(ctx, filter, scope); may || err != nil {
			return may, err
		}
	}
	return false, nil
}

// Digest lets the cache pass over changes to other sessions of the original's database.
func (h *history) Digest(ctx context.Context) uint64 {
	digester, ok := h.original.(reader.Digester)
	if !ok {
		return 0
	}
	own := digester.Digest(ctx)
	if own == 0 {
		return 0
	}
	sum := xxhash.New()
	for _, v := range h.versions {
		for _, f := range v.copies {
			stamp, _ := reader.StampOf(f.in(v.dir)) // zero if it is gone
			_, _ = fmt.Fprint(sum, f.in(v.dir), stamp)
		}
	}
	return own ^ sum.Sum64() | 1
}

func (h *history) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return h.open(ctx, nil, options)
}

func (h *history) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	return h.open(ctx, &agent, options)
}

func (h *history) open(ctx context.Context, agent *thread.Subagent, options reader.Options) (*thread.Thread, error) {
	versions := h.versionsOf(ctx, agent)
	if len(versions) > 1 {
		options.Filter = nil // every event is loaded
	}
	var unread []thread.Warning
	var failure error
	var threads []*thread.Thread
	for _, v := range versions {
		t, err := v.open(ctx, agent, options)
		unread = append(unread, v.damage()...)
		switch {
		case err == nil:
			threads = append(threads, t)
		case len(v.damage()) == 0 && !errors.Is(err, reader.ErrNoSession):
			failure, unread = err, append(unread, sqlite.Warning(v.path, err))
		}
	}
	if len(threads) == 0 {
		if failure == nil && len(unread) > 0 {
			failure = errors.New(unread[0].Message)
		}
		return nil, cmp.Or(failure, reader.ErrNoSession)
	}
	t, last, err := mergeAll(ctx, threads, len(unread) > 0)
	if err != nil {
		return nil, err
	}
	t.Warnings = slices.Concat(t.Warnings, unread, h.noteOn(ctx, last))
	return t, nil
}

// mergeAll also returns how the last thread stands to the others. With damage that is reported
// anyway, a version that cannot be loaded is left out.
func mergeAll(ctx context.Context, threads []*thread.Thread, damaged bool) (_ *thread.Thread, last difference, err error) {
	if len(threads) == 1 {
		return threads[0], last, nil
	}
	m := &merger{}
	for _, t := range threads {
		var failure error
		last, failure = m.add(ctx, t)
		if !damaged {
			err = cmp.Or(err, failure)
		}
	}
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		_ = m.Close() // nothing was written
		return nil, last, err
	}
	return m.thread(), last, nil
}

// versionsOf returns those that may hold events of a thread.
func (h *history) versionsOf(ctx context.Context, agent *thread.Subagent) []*version {
	if h.original != nil && len(h.versions) == 2 && h.hasSameRows(ctx) {
		return h.versions[1:]
	}
	return slices.DeleteFunc(slices.Clone(h.versions), func(v *version) bool {
		switch {
		case v.asideOf == "":
			return false
		case agent != nil:
			return h.isOfMainThread(v.asideOf) || jsonl.PlainBase(v.asideOf) != jsonl.PlainBase(agent.Transcript)
		}
		return !h.isOfMainThread(v.asideOf)
	})
}

func (h *history) isOfMainThread(path string) bool {
	return slices.ContainsFunc(h.records, func(r *record) bool {
		return samePath(r.Transcript, path) ||
			slices.ContainsFunc(r.Continues, func(p predecessor) bool { return samePath(p.Transcript, path) })
	})
}

// hasSameRows reports whether all that has changed is other sessions of the same databases.
func (h *history) hasSameRows(ctx context.Context) bool {
	owner, ok := h.original.(reader.RowOwner)
	if !ok || h.condition.changed || h.condition.shrunk || len(h.condition.missing) > 0 {
		return false
	}
	return !slices.ContainsFunc(h.records[0].Files, func(f file) bool {
		if !f.isDatabase() {
			return false
		}
		sum, err := h.databases.at(f.Path).Checksum(ctx, owner.OwnedRows(ctx, f.Path))
		return err != nil || sum != f.Rows
	})
}

// noteOn says that a thread is not what its client would show.
func (h *history) noteOn(ctx context.Context, last difference) []thread.Warning {
	warning := thread.Warning{Code: thread.WarnMissingHistory, Path: h.location.Path}
	described, _ := h.Describe(ctx)
	switch {
	case !described.Archived && last.lost > 0:
		warning.Message = fmt.Sprintf("it no longer has %s that clew's archive supplies", thread.Plural(last.lost, "event"))
	case !described.Archived && h.condition.lacksEvents:
		warning.Message = "it has lost files since it was archived, which clew's archive supplies"
	case last.lost > 0 && last.gained > 0 && last.shared > 0:
		warning.Message = fmt.Sprintf("it was rewritten without %s that an earlier copy supplies", thread.Plural(last.lost, "event"))
	default:
		return nil
	}
	return []thread.Warning{warning}
}

// Subagents lists those of all versions, each as the latest that has it describes it.
func (h *history) Subagents(ctx context.Context, warn reader.Warn) (agents []thread.Subagent) {
	places := map[string]int{}
	for _, v := range h.versionsOf(ctx, nil) {
		for _, agent := range v.subagents(ctx, warn) {
			at, listed := places[agent.ID]
			if !listed {
				places[agent.ID], agents = len(agents), append(agents, agent)
				continue
			}
			earlier := agents[at]
			agent.AgentType, agent.Description = cmp.Or(agent.AgentType, earlier.AgentType), cmp.Or(agent.Description, earlier.Description)
			agent.ToolUseID = cmp.Or(agent.ToolUseID, earlier.ToolUseID)
			agents[at] = agent
		}
	}
	return agents
}

// Runs lists those of all versions, each from the latest that has its files.
func (h *history) Runs(ctx context.Context, main *thread.Thread, warn reader.Warn) (runs []thread.Run, err error) {
	for _, v := range h.versionsOf(ctx, nil) {
		runner, ok := v.handle().(reader.WorkflowRunner)
		if !ok || v.asideOf != "" {
			continue
		}
		own, err := runner.Runs(ctx, main, warn)
		if err != nil {
			return nil, err
		}
		for _, run := range own {
			at := slices.IndexFunc(runs, func(known thread.Run) bool { return known.ID == run.ID })
			if at < 0 {
				runs = append(runs, run)
			} else if len(run.Phases) >= len(runs[at].Phases) && (run.Snapshot != "" || runs[at].Snapshot == "") {
				runs[at] = run
			}
		}
	}
	return runs, nil
}

func (h *history) Predecessors(ctx context.Context) []thread.Predecessor {
	described, _ := h.Describe(ctx)
	if continuer, ok := h.original.(reader.Continuer); ok {
		if own := continuer.Predecessors(ctx); len(own) >= len(described.Continues) {
			return own
		}
	}
	return described.Continues
}

// databases lets the sessions of one database share its connections. The zero value is ready for use.
type databases struct{ byPath sync.Map }

func (d *databases) at(path string) *sqlite.DB {
	db, _ := d.byPath.LoadOrStore(path, sqlite.At(path))
	return db.(*sqlite.DB)
}
