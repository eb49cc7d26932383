package main

import (
	"context"

	"clew/reader"
	"clew/reader/catalog"
)

func workflowsCommand() command {
	return command{
		name: "workflows", args: "[SESSION]", maxArgs: 1,
		summary:  "List a session's workflow runs, or the agents of one",
		details:  "Read an agent's thread with `clew outline SESSION --subagent ID`.\n\n" + sessionHelp,
		examples: []string{"clew workflows", "clew workflows e27c2609f5be6d --run 11"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags targetFlags
			name := f.StringP("run", "r", "", "the run with this `ID`, or launched at this ref")
			flags.define(f)
			return func(ctx context.Context, a *app, args []string) error {
				named, err := flags.resolve(ctx, a, args)
				if err != nil {
					return err
				}
				main, err := a.open(ctx, target{found: named.found}, reader.Options{})
				if err != nil {
					return err
				}
				defer main.Close()
				return printRuns(ctx, a, main, *name)
			}
		},
	}
}

func printRuns(ctx context.Context, a *app, main *catalog.Thread, name string) error {
	runs, err := main.Runs(ctx)
	if err != nil {
		return err
	}
	if name == "" {
		if a.out.Runs(main.Session, runs); len(runs) == 0 {
			return errNothing
		}
		return nil
	}
	run, err := main.SelectRun(runs, name)
	if err == nil {
		a.out.Run(main.Session, run)
	}
	return err
}
