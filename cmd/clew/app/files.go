package app

import (
	"context"

	"clew/format"
	"clew/outline/history"
)

// Files lists what a session read, edited, wrote and deleted.
type Files struct {
	Target
	Ops []string // of Operations; by default all
}

// Run implements Request.
func (r Files) Run(ctx context.Context, a *App) error {
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	session, err := a.describe(ctx, named.owner)
	if err != nil {
		return err
	}
	ops, err := history.OfSession(ctx, named.owner, named.subagent, opsOf(r.Ops), a.warn)
	if err != nil {
		return err
	}
	a.show(format.Files{Session: session, Subagent: named.subagent, Ops: ops})
	if len(ops) == 0 {
		return a.nothing("Session %s records no such file operation. "+
			"`clew outline %[1]s --tool shell` shows the commands that it ran.", session.HexID)
	}
	return nil
}
