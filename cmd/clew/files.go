package main

import (
	"context"

	"clew/outline/history"
	"clew/thread"
)

func filesCommand() command {
	return command{
		name: "files", args: "[SESSION]", maxArgs: 1,
		summary: "List what a session read, edited, wrote and deleted",
		details: `Operations come in order, each with its ref. Those of subagents and of rewound turns count, and
failed ones do not. What a shell command did to a file shows only where the client records it.

` + sessionHelp,
		examples: []string{"clew files", "clew files e27c2609f5be6d --op edit,write,delete"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags filesFlags
			flags.target.defineWithSubagent(f)
			defineOps(f, &flags.ops)
			return flags.run
		},
	}
}

type filesFlags struct {
	target targetFlags
	ops    history.Ops
}

func defineOps(f *flagSet, ops *history.Ops) {
	f.someOf("op", "", "only these `OPERATION`s", []string{"read", "edit", "write", "delete"}, func(word string) {
		*ops = append(*ops, thread.Op(word))
	})
}

func (s *filesFlags) run(ctx context.Context, a *app, args []string) error {
	named, err := s.target.resolve(ctx, a, args)
	if err != nil {
		return err
	}
	session, err := named.found.Describe(ctx)
	if err != nil {
		return err
	}
	ops, err := history.OfSession(ctx, named.found, named.subagent, s.ops, a.warn)
	if err != nil {
		return err
	}
	if a.out.Files(a.printable(ctx, named.found, session), named.subagent, ops); len(ops) == 0 {
		a.note("Session %s records no such file operation. `clew outline %[1]s --tool shell` shows the commands that it ran.", session.HexID)
		return errNothing
	}
	return nil
}
