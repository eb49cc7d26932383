package main

import (
	"cmp"
	"context"
	"errors"

	"clew/format"
	"clew/outline"
	"clew/reader"
	"clew/reader/catalog"
)

func readCommand() command {
	return command{
		name: "read", args: "[SESSION|ADDRESS]", maxArgs: 1,
		summary: "Print a session's events in full, or one of them",
		details: `An ADDRESS, HEX#N or HEX@SUBAGENT#N, names one event, as --entry does. A single call is printed with its
input and its whole result. Under --tokens a thread keeps its newest events and an oversized entry
keeps its head and tail; the output then names the command that continues.

` + sessionHelp,
		examples: []string{"clew read --entry 131 --tokens 2000", "clew read e27c2609f5be6d#131 --context 2", "clew read --role user"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags readFlags
			flags.define(f)
			return flags.run
		},
	}
}

type readFlags struct {
	viewFlags
	entry   int
	spans   outline.Spans
	results bool
}

func (r *readFlags) define(f *flagSet) {
	f.ref(&r.entry, "entry", "only the event with this `REF`")
	f.parsed("offset", "", "of one entry, only the characters from `N` on, or those in N-M", func(text string) error {
		var ok bool
		if r.spans, ok = outline.ParseSpans(text); !ok {
			return errors.New("must be a number of characters, or rising ranges such as 100-900,2000-3000")
		}
		return nil
	})
	f.BoolVar(&r.results, "results", false, "print each call's input and result")
	defineDeleted(f)
	r.viewFlags.define(f)
}

func (r *readFlags) run(ctx context.Context, a *app, args []string) error {
	if err := cmp.Or(a.flags.exclusive("first", "last"), a.flags.exclusive("offset", "context")); err != nil {
		return err
	}
	target, err := r.target.resolve(ctx, a, args)
	if err != nil {
		return err
	}
	ref := cmp.Or(r.entry, target.ref)
	if target.ref > 0 && ref != target.ref {
		return usagef("The address names #%d and --entry names #%d. Give one of them.", target.ref, ref)
	}
	if ref == 0 && (r.spans != nil || r.context > 0) {
		return usagef("--offset and --context need an event: give an address such as HEX#12, or --entry.")
	}
	conversation, err := a.open(ctx, target, reader.Options{})
	if err != nil {
		return err
	}
	defer conversation.Close()
	next, err := r.print(ctx, a, conversation, ref)
	if err == nil {
		r.budget.noteCut(a, next)
	}
	return err
}

func (r *readFlags) print(ctx context.Context, a *app, c *catalog.Thread, ref int) (next string, err error) {
	if ref > 0 && r.context == 0 {
		if err := c.Has(ref); err != nil {
			return "", err
		}
		return a.out.Entry(r.whole(ctx, a, c), ref, r.spans)
	}
	view, err := r.view(ctx, a, c, ref)
	if err != nil {
		return "", err
	}
	return a.out.Read(view, format.Reading{Results: r.results, Focus: ref})
}
