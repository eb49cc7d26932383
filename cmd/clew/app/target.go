package app

import (
	"cmp"
	"context"
	"errors"

	"clew/cmd/clew/launch"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A Target names the thread that a request is about.
type Target struct {
	Session  string // an id, a title, a path or an address; "" is the default session
	Project  string // that the session must belong to
	Subagent string // by its id, or by the ref of the event that started it
}

// A namedThread is what a Target resolves to.
type namedThread struct {
	owner    *catalog.Session
	subagent *thread.Subagent // nil for the main thread
	ref      int              // 0 unless an address named an event
}

func (a *App) resolve(ctx context.Context, target Target) (named namedThread, err error) {
	var project string
	if target.Project != "" {
		project, err = a.Catalog.SelectProject(ctx, target.Project)
		if err != nil {
			return named, err
		}
	}
	address := thread.ParseAddress(target.Session)
	if address.Session == "" {
		named, err = a.defaultThread(ctx, project)
	} else {
		named.owner, address, err = a.selectAddress(ctx, target.Session, project)
	}
	if err != nil {
		return named, err
	}
	a.warnings.narrowToOne()
	named.ref = address.Ref
	if subagent := cmp.Or(target.Subagent, address.Subagent); subagent != "" {
		named.subagent, err = named.owner.SelectSubagent(ctx, subagent)
	}
	return named, err
}

// selectAddress reads name as an address, unless as a whole it is a title or path that holds "@" or "#".
func (a *App) selectAddress(ctx context.Context, name, project string) (*catalog.Session, thread.Address, error) {
	address := thread.ParseAddress(name)
	readings := []thread.Address{address}
	if address.Session != name && !thread.IsHexID(address.Session) {
		beforeRef := thread.Address{Session: address.Session, Subagent: address.Subagent}.String()
		readings = []thread.Address{{Session: name}, {Session: beforeRef, Ref: address.Ref}, address}
	}
	var firstErr error
	for _, reading := range readings {
		session, err := a.Catalog.Select(ctx, reading.Session, project)
		lookup, notFound := errors.AsType[*catalog.LookupError](err)
		if !notFound || lookup.Ambiguous {
			return session, reading, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, address, firstErr
}

// open rebuilds a thread to print it, and reports its damage. The caller closes it.
func (a *App) open(ctx context.Context, named namedThread) (*catalog.Thread, error) {
	t, err := named.owner.Open(ctx, named.subagent, reader.Options{})
	if err != nil {
		return nil, err
	}
	a.warnAll(t.Warnings)
	a.noteSuccessor(t.Session)
	t.Session = a.printable(ctx, named.owner, t.Session)
	return t, nil
}

func (a *App) noteSuccessor(session *thread.Session) {
	if session.ContinuedIn != "" {
		a.Note("This session was continued as %s, which holds all of it and what came after.", session.ContinuedIn)
	}
}

// printable returns a session's description with all that the output format shows of it.
func (a *App) printable(ctx context.Context, owner *catalog.Session, session *thread.Session) *thread.Session {
	if !a.Printer.Format.IsJSON() {
		return session
	}
	full, err := owner.DescribeFully(ctx)
	if err != nil {
		return session
	}
	printed := *full
	printed.Resume = launch.Usual(owner, full)
	return &printed
}

// describe returns the printable description of a session, as a copy.
func (a *App) describe(ctx context.Context, owner *catalog.Session) (*thread.Session, error) {
	session, err := owner.Describe(ctx)
	if err != nil {
		return nil, err
	}
	return new(*a.printable(ctx, owner, session)), nil
}

// addressOf returns the name by which a later request reaches a thread: by its session's Hex ID, or
// by the path of a transcript that is in no store.
func (a *App) addressOf(ctx context.Context, t *catalog.Thread) string {
	address := t.Address(0)
	address.Session = a.nameOf(ctx, t.Owner)
	return address.String()
}

// nameOf returns the name by which a later request reaches a session.
func (a *App) nameOf(ctx context.Context, owner *catalog.Session) string {
	if a.Catalog.InStore(ctx, owner) {
		return owner.HexID()
	}
	return owner.Location.Path
}
