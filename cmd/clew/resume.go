package main

import (
	"context"
	"slices"

	"clew/cmd/clew/launch"
	"clew/thread"
)

func resumeCommand() command {
	return command{
		name: "resume", args: "[SESSION]", maxArgs: 1,
		summary: "Print the command that reopens a session in its client, or run it",
		details: `The command changes to the session's directory first. A form that was never run against the real client
is marked as such on standard error. Where a client cannot reopen a session, use ` + "`clew handoff`" + `.

` + sessionHelp,
		examples: []string{"clew resume e27c2609f5be6d", "clew resume \"retry budget\" --exec", "clew resume --fork --exec"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags resumeFlags
			f.BoolVar(&flags.exec, "exec", false, "run the command")
			f.BoolVar(&flags.options.Fork, "fork", false, "open a copy and leave the session as it is")
			f.StringVar(&flags.options.With, "with", "", "the `PROGRAM` to open it with, where several share a store")
			flags.target.define(f)
			return flags.run
		},
	}
}

type resumeFlags struct {
	target  targetFlags
	options launch.Options
	exec    bool
}

func (r *resumeFlags) run(ctx context.Context, a *app, args []string) error {
	named, err := r.target.resolve(ctx, a, args)
	if err != nil {
		return err
	}
	session, err := named.found.Describe(ctx)
	if err != nil {
		return err
	}
	command, err := launch.Resume(named.found, session, r.options)
	if err != nil {
		return err
	}
	if session.ContinuedIn != "" {
		a.note("This session was continued as %s, which holds all of it and what came after.", session.ContinuedIn)
	}
	if len(a.catalog.Roots) > 0 || !slices.Contains(a.catalog.All(ctx), named.found) {
		a.note("%s finds the session only if it is in its own store.", command.Args[0])
	}
	return a.launch(a.printable(ctx, named.found, session), command, r.exec)
}

// launch hands the process over to a command, or only prints that.
func (a *app) launch(session *thread.Session, command thread.Command, start bool) error {
	if !start {
		a.out.Launch(session, command)
	}
	if !command.Verified {
		a.note("This form of %s's command is unverified: it was never run against the client.", command.Args[0])
	}
	if !start {
		if _, err := launch.Check(command); err != nil {
			a.note("It will not run here: %v.", err)
		}
		return nil
	}
	if err := a.flush(); err != nil {
		return err
	}
	_, caller := a.catalog.CallingID()
	return launch.Exec(command, caller)
}
