package main

import (
	"cmp"
	"context"

	"clew/format"
	"clew/reader"
)

func outlineCommand() command {
	return command{
		name: "outline", args: "[SESSION]", maxArgs: 1,
		summary: "List a session's events, one numbered row each",
		details: `A row gives the command, or the file and its lines; a failure has [error], its exit code and the line
that says why. Where --last leaves them out, the front matter gives the first and the latest prompt
and the latest plan and to-do list, and the end of a long last reply. A ref such as #131 never
changes: pass it to ` + "`clew read`" + `.

` + sessionHelp,
		examples: []string{"clew outline --last 40", "clew outline e27c2609f5be6d --errors", "clew outline --subagent 12"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags outlineFlags
			flags.define(f)
			f.BoolVar(&flags.times, "times", false, "show when each event happened (UTC) and how long each call took")
			f.BoolVar(&flags.follow, "follow", false, "go on printing events as they arrive, until interrupted")
			return flags.run
		},
	}
}

type outlineFlags struct {
	viewFlags
	times, follow bool
}

func (o *outlineFlags) run(ctx context.Context, a *app, args []string) error {
	if err := o.check(a); err != nil {
		return err
	}
	target, err := o.target.resolve(ctx, a, args)
	if err != nil {
		return err
	}
	conversation, err := a.open(ctx, target, reader.Options{})
	if err != nil {
		return err
	}
	defer conversation.Close()
	view, err := o.view(ctx, a, conversation, target.ref)
	if err != nil {
		return err
	}
	next, err := a.out.Outline(view, o.times)
	if err != nil {
		return err
	}
	if o.budget.noteCut(a, next); o.follow {
		return a.follow(ctx, conversation, &o.viewFlags, view.Page.Refs, o.times)
	}
	return nil
}

func (o *outlineFlags) check(a *app) error {
	if o.follow && a.out.Format == format.JSON {
		return usagef("--follow never ends its output; use --format ndjson.")
	}
	f := a.flags
	return cmp.Or(f.exclusive("first", "last"), f.exclusive("follow", "first"), f.exclusive("follow", "before"), f.exclusive("follow", "tokens"))
}
