package app

import (
	"context"

	"clew/format"
	"clew/outline/budget"
	"clew/reader/agents"
	"clew/reader/catalog"
)

// This file holds all that depends on which session called clew.

// CalledByAgent reports whether clew was started from an agent's session. It needs no catalog.
func (a *App) CalledByAgent() bool {
	_, id := (&catalog.Catalog{Sources: agents.Builtin(), Env: a.Env}).CallingID()
	return id != ""
}

// callerID returns the native id of the calling session, or "".
func (a *App) callerID() string {
	_, id := a.Catalog.CallingID()
	return id
}

// callingSession returns the session whose current turn a search leaves out, or nil.
func (a *App) callingSession(ctx context.Context) *catalog.Session { return a.Catalog.Calling(ctx) }

// defaultThread returns what a request that names no session is about.
func (a *App) defaultThread(ctx context.Context, project string) (namedThread, error) {
	session, err := a.Catalog.Select(ctx, "", project)
	return namedThread{owner: session}, err
}

// currentProject returns the project of a request that names none, or "" outside any.
func (a *App) currentProject(ctx context.Context) string { return a.Catalog.CurrentProject(ctx) }

// defaultBudget returns the bound on an output for which none was given, or 0. Text for an agent
// has one, since its client would otherwise cut the output without a word.
func (a *App) defaultBudget() int {
	if a.callerID() != "" && a.Printer.Format == format.Text {
		return budget.Default
	}
	return 0
}
