package main

import (
	"context"

	"clew/cmd/clew/settings"
	"clew/format"
	"clew/reader"
)

func renameCommand() command {
	return command{
		name: "rename", args: "SESSION TITLE", maxArgs: 2,
		summary:  "Give a session another title in clew",
		details:  "The title is kept in clew's own data folder; the agent still shows its own. An empty TITLE restores that one.",
		examples: []string{`clew rename e27c2609f5be6d "Cart total bug"`},
		define: func(f *flagSet) action {
			var flags targetFlags
			flags.define(f)
			return func(ctx context.Context, a *app, args []string) error {
				if len(args) < 2 {
					return usagef("Name a session and its new title: clew rename SESSION TITLE.")
				}
				return a.rename(ctx, &flags, args[0], format.Line(args[1]))
			}
		},
	}
}

func (a *app) rename(ctx context.Context, flags *targetFlags, name, title string) error {
	found, session, err := a.sessionToLabel(ctx, flags, []string{name})
	if err != nil {
		return err
	}
	path, err := a.labelsPath()
	if err == nil {
		err = settings.Retitle(path, session, title)
	}
	if err != nil {
		return err
	}
	old := session.Title
	if session.Title = title; title == "" {
		a.marks.Labels.Sessions = nil
		if recorded, err := a.catalog.Adopt(found.Source, []reader.Handle{found.Handle})[0].Describe(ctx); err == nil {
			session.Title = recorded.Title
		}
	}
	a.out.Renamed(session, old)
	return nil
}
