package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"clew/format"
	"clew/outline/history"
	"clew/reader/catalog"
	"clew/thread"
)

// Diff prints what a session changed, as a unified diff.
type Diff struct {
	Target
	Path   string // only this file, or the files below this directory
	Stat   bool
	Offset int // the byte at which to go on
	Budget Budget
}

// Run implements Request.
func (r Diff) Run(ctx context.Context, a *App) error {
	named, err := r.resolve(ctx, a)
	if err != nil {
		return err
	}
	session, err := a.describe(ctx, named.owner)
	if err != nil {
		return err
	}
	query := history.Query{Warn: a.warn}
	if r.Path != "" {
		query = a.pathQuery(r.Path, session.Project)
		query.Below = true // a directory that is gone looks like a file
	}
	changes, err := history.Diff(ctx, a.Catalog, named.owner, named.subagent, query)
	if err != nil {
		return err
	}
	next := func(offset int) string {
		r.Offset = offset
		return a.Continuation(r)
	}
	r.Session = a.nameOf(ctx, named.owner)
	if named.subagent != nil {
		r.Subagent = named.subagent.ID
	}
	result := format.Diff{
		Session: session, Subagent: named.subagent, Changes: changes,
		Stat: r.Stat, Terminal: a.OutIsTerminal, Offset: r.Offset, Next: next,
	}
	if err := a.showPage(result, r.Budget); err != nil {
		return err
	}
	if len(changes) == 0 {
		return a.nothing("Session %s records no change to %s. What its shell commands wrote is not recorded: "+
			"`clew ran %[1]s` lists them.", session.HexID, format.Line(cmp.Or(r.Path, "any file")))
	}
	a.notePartial(changes, session.Project)
	return nil
}

// resolve takes a lone argument for the path if it names no session.
func (r *Diff) resolve(ctx context.Context, a *App) (namedThread, error) {
	named, err := a.resolve(ctx, r.Target)
	lookup, isLookup := errors.AsType[*catalog.LookupError](err)
	_, missing := os.Stat(a.Catalog.Abs(r.Session))
	mayBePath := missing == nil || strings.ContainsAny(r.Session, `./\`)
	if err == nil || r.Session == "" || r.Path != "" || !mayBePath || isLookup && lookup.Ambiguous {
		return named, err
	}
	r.Session, r.Path = "", r.Session
	return a.resolve(ctx, r.Target)
}

func (a *App) notePartial(changes []history.Change, project string) {
	partial, skipped := 0, 0
	for _, change := range changes {
		if !change.Exact() {
			partial++
		}
		if change.Fragments != nil || thread.IsAbs(thread.Relative(change.Path, project)) {
			skipped++
		}
	}
	if partial+skipped > 0 && a.Printer.Format == format.Text {
		a.Note("Of %s, %d partial; git apply passes over %d, outside the project or without line numbers.",
			thread.Plural(len(changes), "file"), partial, skipped)
	}
}
