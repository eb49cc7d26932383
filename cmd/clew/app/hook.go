package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"clew/cmd/clew/hook"
	"clew/outline/budget"
	"clew/reader"
	"clew/thread"
)

// hookBytes stays under the 10,000 characters past which Claude Code passes on only a preview.
const hookBytes = 9900

// Hook answers a client's hook: with the recap of the thread that it names, if one is due.
type Hook struct {
	Input []byte // the hook's JSON, if there is any
}

func (Hook) isPassedOn() {}

// Run implements Request.
func (r Hook) Run(ctx context.Context, a *App) error {
	event, err := hook.Parse(a.Agents, r.Input)
	if err != nil {
		return err
	}
	isDue, err := hook.Due(a.Env, event)
	if isDue == nil || err != nil {
		return err
	}
	named, err := a.hookThread(ctx, event)
	if event.Kind == reader.HookResumed && errors.Is(err, errNotStored) {
		return nil // it is only beginning
	}
	if err != nil {
		return err
	}
	if event.AnyThread && named.owner.SubagentWroteLast(ctx) {
		return nil // the output may go to the subagent; a later hook delivers
	}
	if event.Kind != reader.HookRecap {
		ref, err := lastCompaction(ctx, named)
		if err != nil || !isDue(ref) {
			return err
		}
	}
	result, err := a.recapOf(ctx, named, brief{bound: budget.Bound{Bytes: hookBytes}, printer: a.Printer, hasSummary: true})
	if err != nil {
		return err
	}
	output, err := hook.Output(event, a.Printer.Render(result.Print))
	a.Printer.Print(output)
	return err
}

var errNotStored = errors.New("is in no store")

// hookThread never falls back on the project's newest session, or on a subagent's parent: another's
// history would mislead.
func (a *App) hookThread(ctx context.Context, event reader.HookEvent) (named namedThread, err error) {
	if event.Session == "" && event.Transcript == "" {
		if len(a.Catalog.Callers) != 1 || a.Catalog.Callers[0].Session == "" {
			return named, errors.New("neither standard input nor the environment names a session; `clew recap` takes one by name")
		}
		event.Session = a.Catalog.Callers[0].Session
		event.Subagent = cmp.Or(event.Subagent, a.Catalog.Callers[0].Subagent)
	}
	if event.Transcript != "" {
		named.owner, err = a.Catalog.Select(ctx, a.Catalog.Abs(event.Transcript), "")
		if err != nil && event.Session == "" {
			return named, err
		}
	}
	if named.owner != nil {
		named.subagent = named.owner.SubagentWithID(ctx, event.Subagent)
	} else {
		named.owner, named.subagent = a.Catalog.Identified(ctx, "", event.Identity)
	}
	switch {
	case named.owner == nil:
		return named, errors.Join(fmt.Errorf("session %s %w", event.Session, errNotStored), err)
	case named.subagent == nil && event.Subagent != "":
		return named, fmt.Errorf("subagent %s %w", event.Subagent, errNotStored)
	}
	return named, nil
}

// lastCompaction returns the ref of a thread's last compaction, or 0.
func lastCompaction(ctx context.Context, named namedThread) (int, error) {
	t, err := named.owner.Open(ctx, named.subagent, reader.Options{})
	if err != nil {
		return 0, err
	}
	defer t.Close()
	for i, entry := range slices.Backward(t.Entries) {
		if entry.Kind == thread.Compaction && !entry.Abandoned {
			return i + 1, nil
		}
	}
	return 0, nil
}
