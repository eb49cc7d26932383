package app

import (
	"context"

	"clew/cmd/clew/parents"
	"clew/format"
	"clew/outline/budget"
	"clew/reader"
	"clew/reader/agents"
	"clew/reader/catalog"
)

// This file holds all that depends on which session called clew.

// CalledByAgent reports whether clew was started from an agent's session. It needs no catalog.
func (a *App) CalledByAgent() bool { return len(a.callers(agents.Builtin())) > 0 }

func (a *App) callers(sources []reader.Source) []catalog.Caller {
	call := reader.Call{Env: a.Env, Parents: parents.All}
	if a.isMCP() {
		call.MCP = &a.Call
	}
	return catalog.Callers(sources, call)
}

func (a *App) isMCP() bool { return a.Call.Client != "" || a.Call.Meta != nil }

// callingSession returns the session whose current turn a search leaves out, or nil.
func (a *App) callingSession(ctx context.Context) *catalog.Session { return a.Catalog.Calling(ctx) }

// defaultThread returns what a request that names no session is about.
func (a *App) defaultThread(ctx context.Context, project string) (named namedThread, err error) {
	named.owner, named.subagent, err = a.Catalog.SelectDefault(ctx, project)
	return named, err
}

// currentProject returns the project of a request that names none, or "" outside any.
func (a *App) currentProject(ctx context.Context) string { return a.Catalog.CurrentProject(ctx) }

// defaultBudget returns the bound on an output for which none was given, or 0. Text for an agent
// has one, since its client would otherwise cut the output without a word.
func (a *App) defaultBudget() int {
	if len(a.Catalog.Callers) > 0 && a.Printer.Format == format.Text {
		return a.callersBudget()
	}
	return 0
}

// callersBudget returns the usual budget, or less where the calling client passes on less.
func (a *App) callersBudget() int {
	tokens := budget.Default
	for _, caller := range a.Catalog.Callers {
		if caller.Budget > 0 {
			tokens = min(tokens, caller.Budget)
		}
	}
	return tokens
}
