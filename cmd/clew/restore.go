package main

import (
	"context"
	"io"

	"clew/format"
	"clew/outline/history"
	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/thread"
)

func restoreCommand() command {
	return command{
		name: "restore", args: "PATH", maxArgs: 1,
		summary: "Print a file as it stood, rebuilt from recorded writes, reads, edits and patches",
		details: `Standard error says whether the text is exact as recorded, or partial and why. A file that was
deleted is printed as it last stood. --at and the filters choose where its history ends; what any
session did before that counts.

` + pathHelp,
		examples: []string{"clew restore notes.md --list", "clew restore notes.md --at 'e27c2609f5be6d#14'", "clew restore notes.md --output notes.md"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags restoreFlags
			flags.filters.define(f)
			f.StringVar(&flags.at, "at", "", "as it stood after the event at `ADDRESS`, or after a session")
			f.BoolVar(&flags.list, "list", false, "list its versions")
			flags.output.define(f, "write the text to this `FILE`")
			return flags.run
		},
	}
}

type restoreFlags struct {
	historyFlags
	at     string
	list   bool
	output outputFlags
}

func (s *restoreFlags) run(ctx context.Context, a *app, args []string) error {
	if err := a.flags.exclusive("list", "output"); err != nil {
		return err
	}
	filter, query, err := s.resolveFile(ctx, a, args)
	if err != nil {
		return err
	}
	end, err := s.point(ctx, a, filter)
	if err != nil {
		return err
	}
	file, err := history.Restore(ctx, a.catalog, query, end)
	if err != nil {
		return err
	}
	a.maskFile(file)
	if s.list {
		a.out.Versions(file)
	}
	switch {
	case len(file.Versions) == 0:
		return s.noVersions(ctx, a, query)
	case s.list:
		return nil
	case !file.Last().Known:
		return catalog.NotFound("The text of %s was never recorded, only operations on it. --list shows them, and `clew read ADDRESS` what each did.", file.Path)
	}
	return s.deliver(ctx, a, file)
}

func (s *restoreFlags) deliver(ctx context.Context, a *app, file *history.File) error {
	if s.output.path != "" {
		if err := s.output.write(ctx, a, func(w io.Writer) error {
			_, err := io.WriteString(w, file.Text)
			return err
		}); err != nil {
			return err
		}
	}
	if a.out.Restored(file, s.output.path, isTerminal(a.stdout)); a.out.Format == format.Text {
		a.note("%s", format.Verdict(file))
	}
	return nil
}

// point resolves --at.
func (s *restoreFlags) point(ctx context.Context, a *app, filter catalog.Filter) (history.Point, error) {
	end := history.Point{Filter: filter}
	if s.at == "" {
		return end, nil
	}
	named, err := new(targetFlags).resolve(ctx, a, []string{s.at})
	if err != nil {
		return end, err
	}
	c, err := a.open(ctx, named, reader.Options{})
	if err != nil {
		return end, err
	}
	defer c.Close()
	if end.Address = c.Address(named.ref); named.ref == 0 {
		return end, nil
	}
	event, err := c.Event(named.ref, thread.Plain)
	if err != nil {
		return end, err
	}
	if event.Tool != nil && event.Tool.Result != nil {
		end.Time = event.Tool.Result.Time
	}
	for ref := named.ref; ref > 0 && end.Time.IsZero(); ref-- {
		end.Time = kit.FromMillis(c.Entry(ref).UnixMilli)
	}
	return end, nil
}

func (s *restoreFlags) noVersions(ctx context.Context, a *app, query history.Query) error {
	touches, namesakes, err := history.Blame(ctx, a.catalog, catalog.Filter{}, query, 1)
	if err != nil {
		return err
	}
	message := untouched(query.Paths[0], namesakes)
	if len(touches) > 0 {
		message = "Nothing was recorded of " + query.Paths[0] + " by that point. --list, with no --at or filter, shows its versions."
	}
	if !s.list {
		return catalog.NotFound("%s", message)
	}
	a.note("%s", message)
	return errNothing
}

// maskFile masks a file's text, which is then no longer exact.
func (a *app) maskFile(file *history.File) {
	if masked := a.maskText(file.Text); masked != file.Text {
		last := file.Last()
		file.Text, last.Doubts = masked, append(last.Doubts, history.Doubt{Address: last.Address, Reason: "credentials in it are masked; --no-redact shows them"})
	}
}
