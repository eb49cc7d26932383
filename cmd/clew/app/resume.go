package app

import (
	"context"

	"clew/cmd/clew/launch"
	"clew/format"
	"clew/thread"
)

// Resume prints the command that reopens a session in its client, or runs it.
type Resume struct {
	Target
	launch.Options
	Exec bool
}

// Run implements Request.
func (r Resume) Run(ctx context.Context, a *App) error {
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	session, err := a.describe(ctx, named.owner)
	if err != nil {
		return err
	}
	command, err := launch.Resume(named.owner, session, r.Options)
	if err != nil {
		return err
	}
	a.noteSuccessor(session)
	if len(a.Roots) > 0 && len(command.Env) == 0 || !a.Catalog.InStore(ctx, named.owner) {
		a.Note("%s finds the session only if it is in its own store.", command.Args[0])
	}
	return a.launch(session, command, r.Exec)
}

// launch hands the process over to a command, or only prints that.
func (a *App) launch(session *thread.Session, command thread.Command, start bool) error {
	if !start {
		a.show(format.Launch{Session: session, Command: command})
	}
	if !command.Verified {
		a.Note("This form of %s's command is unverified: it was never run against the client.", command.Args[0])
	}
	if !start {
		if _, err := launch.Check(command); err != nil {
			a.Note("It will not run here: %v.", err)
		}
		return nil
	}
	if err := a.Flush(); err != nil {
		return err
	}
	return launch.Exec(command, a.Agents)
}
