package app

import (
	"context"

	"clew/format"
)

// Workflows lists a session's workflow runs, or the agents of one.
type Workflows struct {
	Target
	RunID string // or the ref at which it was launched
}

// Run implements Request.
func (r Workflows) Run(ctx context.Context, a *App) error {
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	main, err := a.open(ctx, namedThread{owner: named.owner})
	if err != nil {
		return err
	}
	defer main.Close()
	runs, err := main.Runs(ctx)
	if err != nil {
		return err
	}
	if r.RunID != "" {
		run, err := main.SelectRun(runs, r.RunID)
		if err == nil {
			a.show(format.Run{Session: main.Session, Run: run})
		}
		return err
	}
	a.show(format.Runs{Session: main.Session, Runs: runs})
	if len(runs) == 0 {
		return errNothing
	}
	return nil
}
