package main

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"clew/cmd/clew/settings"
	"clew/reader/catalog"
	"clew/thread"
)

func tagCommand() command {
	return command{
		name: "tag", args: "SESSION [TAG...]", maxArgs: anyNumber,
		summary: "Show, add or remove a session's tags",
		details: `--tag then filters any command over many sessions. The picker's bookmark is the tag "bookmark".
Tags are kept in clew's own data folder.`,
		examples: []string{"clew tag e27c2609f5be6d billing", "clew tag e27c2609f5be6d billing --remove", "clew sessions --all --tag billing"},
		define: func(f *flagSet) action {
			var flags targetFlags
			remove := f.Bool("remove", false, "remove the tags, or all of them if none is named")
			flags.define(f)
			return func(ctx context.Context, a *app, args []string) error {
				_, session, err := a.sessionToLabel(ctx, &flags, args)
				if err != nil {
					return err
				}
				switch tags := args[1:]; {
				case *remove && len(tags) == 0:
					err = a.retag(session, nil, session.Tags)
				case *remove:
					err = a.retag(session, nil, tags)
				case len(tags) > 0:
					err = a.retag(session, tags, nil)
				case len(session.Tags) == 0:
					a.note("Session %s has no tags. `clew tag %[1]s TAG` adds one.", session.HexID)
				}
				if err == nil {
					a.out.Tags(session)
				}
				return err
			}
		},
	}
}

// sessionToLabel returns the session that the first of args names, and a copy of its description.
func (a *app) sessionToLabel(ctx context.Context, flags *targetFlags, args []string) (*catalog.Session, *thread.Session, error) {
	if len(args) == 0 {
		return nil, nil, usagef("Name a session: clew %s %s.", a.command.name, a.command.args)
	}
	named, err := flags.resolve(ctx, a, args)
	if err != nil {
		return nil, nil, err
	}
	session, err := named.found.Describe(ctx)
	if err != nil {
		return nil, nil, err
	}
	return named.found, new(*a.printable(ctx, named.found, session)), nil
}

// retag changes a session's tags in the labels file, and in the given copy of it.
func (a *app) retag(session *thread.Session, add, remove []string) error {
	unfit := func(r rune) bool { return r == ',' || unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	if i := slices.IndexFunc(add, func(tag string) bool { return tag == "" || strings.ContainsFunc(tag, unfit) }); i >= 0 {
		return usagef("%q cannot be a tag: a tag is one word without commas.", add[i])
	}
	path, err := a.labelsPath()
	if err == nil {
		session.Tags, err = settings.Retag(path, session, add, remove)
	}
	return err
}
