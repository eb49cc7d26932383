package main

import (
	"context"
	"strings"

	"clew/format"
	"clew/outline/history"
)

const pathHelp = `A relative path starts at the current directory, or with --project at that project. The file need
not exist any more. Sessions of every project count, unless --project or --repo is given.`

func blameCommand() command {
	return command{
		name: "blame", args: "PATH", maxArgs: 1,
		summary: "List the sessions that touched a file, each with the prompt that led to it",
		details: `Each session shows its last change to the file, or failing that its last read, and the newest of
those comes first.

` + pathHelp,
		examples: []string{"clew blame internal/retry/budget.go", "clew blame go.mod --op edit,write --since 30d"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags historyFlags
			flags.define(f, "print at most `N` sessions")
			return flags.blame
		},
	}
}

func (s *historyFlags) blame(ctx context.Context, a *app, args []string) error {
	filter, query, err := s.resolveFile(ctx, a, args)
	if err != nil {
		return err
	}
	touches, namesakes, err := history.Blame(ctx, a.catalog, filter, query, s.limit)
	if err != nil {
		return err
	}
	for i := range touches {
		t := &touches[i]
		t.Session, t.Prompt.Text = a.printable(ctx, t.Owner, t.Session), a.maskText(t.Prompt.Text)
	}
	if a.out.Blame(query.Paths[0], touches); len(touches) > 0 {
		return nil
	}
	if len(a.catalog.All(ctx)) == 0 {
		return a.nothingFound(ctx, filter)
	}
	a.note("%s", untouched(query.Paths[0], namesakes))
	return errNothing
}

// untouched says that no session touched a file, and what to try.
func untouched(path string, namesakes []string) string {
	const mostNamesakes = 5
	text := "No session touched " + format.Line(path) + "."
	if len(namesakes) == 0 {
		return text + " `clew search --all --in commands NAME` finds the shell commands that name it."
	}
	lines := []string{text + " Other files of that name:"}
	for _, other := range namesakes[:min(len(namesakes), mostNamesakes)] {
		lines = append(lines, "  "+format.Quote(other))
	}
	return strings.Join(lines, "\n")
}
