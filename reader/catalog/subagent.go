package catalog

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"clew/reader"
	"clew/thread"
)

// SelectSubagent returns the subagent that name stands for: its id, the ref of a main-thread
// event that links to it, or a unique prefix of its id.
func (f *Session) SelectSubagent(ctx context.Context, name string) (*thread.Subagent, error) {
	agents := f.Subagents(ctx)
	name = strings.TrimPrefix(name, "@")
	if ref, isRef := parseRef(name); isRef && !slices.ContainsFunc(agents, func(a thread.Subagent) bool { return a.ID == name }) {
		main, err := f.Open(ctx, nil, reader.Options{})
		if err != nil {
			return nil, err
		}
		defer main.Close()
		switch event, err := main.Event(ref, thread.Plain); {
		case err != nil:
			return nil, err
		case event.Subagent != "":
			name = event.Subagent
		case event.Workflow != nil:
			return nil, NotFound("Session entry #%d names workflow run %s. List its agents with `clew workflows %s --run %d`.", ref, event.Workflow.RunID, f.HexID(), ref)
		default:
			return nil, NotFound("Session entry #%d does not name a subagent. Rows that do show @ID in `clew outline %s`.", ref, f.HexID())
		}
	}
	return selectByID(agents, "subagent", name, func(a thread.Subagent) (string, string) { return a.ID, a.Description })
}

// SelectRun returns the run that name stands for: the ref of its launch or notification, its id,
// or a unique prefix of that. The tag that ids open with, up to an underscore, may be left out.
func (c *Thread) SelectRun(runs []thread.Run, name string) (*thread.Run, error) {
	name = strings.TrimPrefix(name, "@")
	if ref, isRef := parseRef(name); isRef {
		event, err := c.Event(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		if event.Workflow == nil {
			return nil, NotFound("Session entry #%d does not name a workflow run. List them with `clew workflows %s`.", ref, c.Session.HexID)
		}
		name = event.Workflow.RunID
	}
	if len(runs) > 0 && !slices.ContainsFunc(runs, func(r thread.Run) bool { return strings.HasPrefix(r.ID, name) }) {
		tag := runs[0].ID[:strings.IndexByte(runs[0].ID, '_')+1]
		name = tag + strings.TrimPrefix(name, tag)
	}
	return selectByID(runs, "workflow run", name, func(r thread.Run) (string, string) { return r.ID, r.Name })
}

func parseRef(name string) (int, bool) {
	ref, err := strconv.ParseUint(strings.TrimPrefix(name, "#"), 10, 31)
	return int(ref), err == nil
}

func selectByID[T any](items []T, what, name string, describe func(T) (id, label string)) (*T, error) {
	var match *T
	var all, prefixed []string
	for i, item := range items {
		id, label := describe(item)
		if id == name {
			return &items[i], nil
		}
		all = append(all, id+"  "+thread.OneLine(label, 60))
		if strings.HasPrefix(id, name) {
			match, prefixed = &items[i], append(prefixed, all[i])
		}
	}
	switch {
	case len(prefixed) > 1:
		return nil, ambiguous(what+" ID prefix", name, prefixed)
	case match != nil:
		return match, nil
	case len(all) == 0:
		return nil, NotFound("Unknown %s %q: this session has none.", what, name)
	}
	return nil, NotFound("Unknown %s %q in this session. It has:%s", what, name, listed(all))
}
