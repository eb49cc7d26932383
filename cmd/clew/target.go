package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"clew/cmd/clew/launch"
	"clew/format"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// sessionHelp explains the SESSION argument in the help of each command that takes one.
const sessionHelp = `SESSION is a Hex ID, a native ID or its prefix, a title or a unique part of one, or the path of a
transcript. Left out, it is the calling session, or else the project's newest.`

// A target is what a SESSION or ADDRESS argument names.
type target struct {
	found    *catalog.Session
	subagent *thread.Subagent // nil for the main thread
	ref      int              // 0 unless an address named an event
}

// targetFlags are those of a command about one session.
type targetFlags struct {
	project, subagent string
}

func (t *targetFlags) define(f *flagSet) { defineProject(f, &t.project) }

// defineWithSubagent is define for a command that can turn to a subagent's thread.
func (t *targetFlags) defineWithSubagent(f *flagSet) {
	t.define(f)
	f.StringVarP(&t.subagent, "subagent", "s", "", "a subagent's thread, by its `ID` or by the ref of the event that started it")
}

// resolve returns what the first of args names, or with none the default session.
func (t *targetFlags) resolve(ctx context.Context, a *app, args []string) (target, error) {
	var name, project string
	var err error
	if len(args) > 0 {
		name = args[0]
	}
	if t.project != "" {
		if project, err = a.catalog.SelectProject(ctx, t.project); err != nil {
			return target{}, err
		}
	}
	found, address, err := a.selectAddress(ctx, name, project)
	if err != nil {
		return target{}, err
	}
	a.narrowedToOne()
	named := target{found: found, ref: address.Ref}
	if subagent := cmp.Or(t.subagent, address.Subagent); subagent != "" {
		named.subagent, err = found.SelectSubagent(ctx, subagent)
	}
	return named, err
}

// selectAddress reads name as an address, unless as a whole it is a title or path that holds "@" or "#".
func (a *app) selectAddress(ctx context.Context, name, project string) (*catalog.Session, thread.Address, error) {
	address := thread.ParseAddress(name)
	if address.Session == name || address.Session == "" || thread.IsHexID(address.Session) {
		found, err := a.catalog.Select(ctx, address.Session, project)
		return found, address, err
	}
	var firstErr error
	for _, reading := range []thread.Address{{Session: name}, {Session: thread.Address{Session: address.Session, Subagent: address.Subagent}.String(), Ref: address.Ref}, address} {
		found, err := a.catalog.Select(ctx, reading.Session, project)
		if miss, missed := errors.AsType[*catalog.LookupError](err); !missed || miss.Ambiguous {
			return found, reading, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, address, firstErr
}

// open rebuilds the target's thread and reports its damage. The caller closes it.
func (a *app) open(ctx context.Context, t target, options reader.Options) (*catalog.Thread, error) {
	conversation, err := t.found.Open(ctx, t.subagent, options)
	if err != nil {
		return nil, err
	}
	a.warnAll(conversation.Warnings)
	if successor := conversation.Session.ContinuedIn; successor != "" {
		a.note("This session was continued as %s, which holds all of it and what came after.", successor)
	}
	conversation.Session = a.printable(ctx, t.found, conversation.Session)
	return conversation, nil
}

// printable returns a session with all that the output format shows of it.
func (a *app) printable(ctx context.Context, found *catalog.Session, session *thread.Session) *thread.Session {
	if a.out.Format == format.JSON || a.out.Format == format.NDJSON {
		if full, err := found.DescribeFully(ctx); err == nil {
			printed := *full
			printed.Resume = launch.Usual(found, full)
			return &printed
		}
	}
	return session
}

// addressOf returns the argument by which a later command reaches a thread or one of its events:
// the Hex ID, or the path of a transcript that is in no store.
func (a *app) addressOf(ctx context.Context, c *catalog.Thread, ref int) string {
	address := c.Address(ref)
	if !slices.Contains(a.catalog.All(ctx), c.Owner) {
		address.Session = c.Owner.Location.Path
	}
	return address.String()
}
