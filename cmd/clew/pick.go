package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"clew/cmd/clew/picker"
	"clew/format"
	"clew/outline/history"
	"clew/reader/agents"
	"clew/reader/catalog"
)

func pickCommand() command {
	return command{
		name: "pick", args: "[WORDS...]", maxArgs: anyNumber,
		summary: "Browse, search, read and resume sessions interactively",
		details: `Bare ` + "`clew`" + ` opens it on a terminal. Typing matches titles and then content, Tab widens the list from the
current project to all, and ? lists the keys. WORDS are typed for you.

It draws on the terminal itself, so standard output carries only the choice. Leaving without one
exits with 130: id=$(clew pick --print) && clew read "$id".`,
		examples: []string{"clew pick", "clew pick --all retry budget", "clew pick --print --since 7d"},
		formats:  []format.Format{format.Text},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags pickFlags
			f.BoolVar(&flags.print, "print", false, "Enter prints the session's Hex ID (the default if standard output is not a terminal)")
			flags.filters.define(f)
			return flags.run
		},
	}
}

type pickFlags struct {
	filters filterFlags
	print   bool
}

// defaultCommand returns what runs when none is named: the picker for a person at a terminal,
// unless the options are those of a listing.
func (a *app) defaultCommand(args []string) string {
	if !isTerminal(a.stdin) || !isTerminal(a.stdout) || a.getenv("TERM") == "dumb" {
		return "sessions"
	}
	_, caller := (&catalog.Catalog{Sources: agents.Builtin(), Env: a.env}).CallingID()
	if flags, _ := pickCommand().flagSet(); caller != "" || flags.parse(args) != nil || flags.Changed("format") {
		return "sessions"
	}
	return "pick"
}

func (p *pickFlags) run(ctx context.Context, a *app, args []string) error {
	if a.getenv("TERM") == "dumb" {
		return errors.New("the picker needs a terminal that can move its cursor, and TERM is dumb. `clew sessions` and `clew search` do without")
	}
	// The picker finds the current project itself, while it draws.
	all, filters := p.filters.all, p.filters
	filters.all = all || filters.project == "" && !filters.repo
	filter, err := filters.resolve(ctx, a)
	if err != nil {
		return err
	}
	choice, err := picker.Run(ctx, picker.Options{
		Catalog: a.catalog, Filter: filter, All: all, Query: format.Line(strings.Join(args, " ")),
		Print: p.print || !isTerminal(a.stdout), Color: a.getenv("NO_COLOR") == "",
		Agents: a.agents, Retag: a.retag,
		Touched: func(path, project string) func(context.Context, *catalog.Session) bool {
			return history.Touched(a.pathQuery(path, project))
		},
	})
	switch session := choice.Address.Session; {
	case err != nil:
		return err
	case choice.Action == picker.Print:
		a.out.Print(format.Line(choice.Address.String()) + "\n")
		return nil
	case choice.Action == picker.Resume:
		return a.carryOnWith(ctx, "resume", session, "--exec")
	case choice.Action == picker.Handoff:
		return a.carryOnWith(ctx, "handoff", session, "--to", choice.Agent)
	}
	return context.Canceled
}

// carryOnWith runs another command on the same stores, with its own rules for masking.
func (a *app) carryOnWith(ctx context.Context, args ...string) error {
	for _, flag := range a.flags.given {
		if slices.Contains([]string{"root", "source", "config"}, flag.name) {
			args = append(args, "--"+flag.name, flag.value)
		}
	}
	a.args = args
	return a.dispatch(ctx)
}
