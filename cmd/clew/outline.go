package main

import (
	"context"

	"clew/reader"
)

func outlineCommand() command {
	return command{
		name: "outline", args: "[SESSION]", maxArgs: 1,
		summary: "List a session's events, one numbered row each",
		details: `A row gives the command, or the file and its lines; a failure has [error], its exit code and the line
that says why. Where --last leaves them out, the front matter gives the first and the latest prompt
and the latest plan and to-do list. A ref such as #131 never changes: pass it to ` + "`clew read`" + `.

` + sessionHelp,
		examples: []string{"clew outline --last 40", "clew outline e27c2609f5be6d --errors", "clew outline --subagent 12"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags viewFlags
			flags.define(f)
			times := f.Bool("times", false, "show when each event happened (UTC) and how long each call took")
			return func(ctx context.Context, a *app, args []string) error {
				if err := f.exclusive("first", "last"); err != nil {
					return err
				}
				target, err := flags.target.resolve(ctx, a, args)
				if err != nil {
					return err
				}
				conversation, err := a.open(ctx, target, reader.Options{})
				if err != nil {
					return err
				}
				defer conversation.Close()
				view, err := flags.view(ctx, a, conversation, target.ref)
				if err != nil {
					return err
				}
				next, err := a.out.Outline(view, *times)
				if err == nil {
					flags.budget.noteCut(a, next)
				}
				return err
			}
		},
	}
}
