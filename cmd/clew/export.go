package main

import (
	"cmp"
	"context"
	"io"
	"iter"
	"path/filepath"
	"slices"

	"clew/format"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

func exportCommand() command {
	return command{
		name: "export", args: "[SESSION]", maxArgs: 1,
		summary: "Write a session as Markdown, one HTML page or JSON, or many as NDJSON",
		details: `A session comes with its subagents and its whole tool output. Markdown and HTML show what outline does;
JSON and NDJSON hold every event, thinking, extras and rewound turns too. With --all or another
session filter and no SESSION, it streams the events of all those sessions as NDJSON.

` + sessionHelp,
		examples: []string{"clew export e27c2609f5be6d --output cart.html", "clew export --all --since 30d > events.ndjson"},
		formats:  []format.Format{format.Markdown, format.HTML, format.JSON, format.NDJSON},
		secrets:  masksUnlessReveal,
		define: func(f *flagSet) action {
			var flags exportFlags
			flags.output.define(f, "write to this `FILE`, whose extension names the format unless --format does")
			f.BoolVar(&flags.subagents, "subagents", true, "include subagents' threads (--no-subagents leaves them out)")
			flags.filters.define(f)
			defineSelection(f, &flags.selection)
			defineHiddenKinds(f, &flags.selection)
			return flags.run
		},
	}
}

type exportFlags struct {
	output    outputFlags
	filters   filterFlags
	selection thread.Selection
	subagents bool
	matched   int // events so far
}

var formatsByExtension = map[string]format.Format{".html": format.HTML, ".htm": format.HTML, ".json": format.JSON, ".ndjson": format.NDJSON, ".jsonl": format.NDJSON}

func (e *exportFlags) run(ctx context.Context, a *app, args []string) error {
	many := len(args) == 0 && slices.ContainsFunc(filterNames(), func(name string) bool { return name != "project" && a.flags.Changed(name) })
	if !a.flags.Changed("format") {
		if a.out.Format = cmp.Or(formatsByExtension[filepath.Ext(e.output.path)], format.Markdown); many {
			a.out.Format = format.NDJSON
		}
	}
	if many && a.out.Format != format.NDJSON {
		return usagef("Many sessions are exported only as NDJSON. Name one SESSION for %s.", a.out.Format)
	}
	if !many && len(args) == 0 {
		args = []string{""}
	}
	if s := &e.selection; a.out.Format == format.JSON || a.out.Format == format.NDJSON {
		s.Thinking, s.Extra, s.Abandoned = !a.flags.Changed("no-thinking"), !a.flags.Changed("no-extra"), !a.flags.Changed("no-abandoned")
	}
	sessions, filter, err := e.filters.sessions(ctx, a, args)
	if err != nil {
		return err
	} else if len(sessions) == 0 {
		return a.nothingFound(ctx, filter)
	}
	if e.output.path == "" {
		return e.print(ctx, a, a.out, sessions)
	}
	return e.output.write(ctx, a, func(w io.Writer) error {
		out := *a.out
		out.Out = w
		return e.print(ctx, a, &out, sessions)
	})
}

// print exports sessions. Among many, one that cannot be read costs a warning.
func (e *exportFlags) print(ctx context.Context, a *app, out *format.Printer, sessions []*catalog.Session) error {
	for _, found := range sessions {
		main, err := a.open(ctx, target{found: found}, reader.Options{})
		if err == nil {
			out.Export(main.Session, e.chapters(ctx, a, out, main))
			err = main.Close()
		}
		if err := cmp.Or(ctx.Err(), out.Err()); err != nil {
			return err
		}
		if err != nil && len(sessions) == 1 {
			return err
		} else if err != nil {
			found.Warn(err)
		}
	}
	if e.matched == 0 {
		a.note("No event matches. Try without --role, --kind, --tool and --errors.")
	}
	return nil
}

func (e *exportFlags) chapters(ctx context.Context, a *app, out *format.Printer, main *catalog.Thread) iter.Seq[format.Chapter] {
	return func(yield func(format.Chapter) bool) {
		if !yield(format.Chapter{Events: e.events(ctx, out, main)}) || !e.subagents {
			return
		}
		for _, agent := range main.Owner.Subagents(ctx) {
			c, err := a.open(ctx, target{found: main.Owner, subagent: &agent}, reader.Options{})
			if err != nil {
				main.Owner.Warn(err)
				continue
			}
			more := yield(format.Chapter{Subagent: &agent, Events: e.events(ctx, out, c)})
			if _ = c.Close(); !more {
				return
			}
		}
	}
}

func (e *exportFlags) events(ctx context.Context, out *format.Printer, c *catalog.Thread) iter.Seq[*thread.Event] {
	detail := thread.Spilled
	if slices.Contains([]format.Format{format.Markdown, format.HTML}, out.Format) {
		detail |= thread.FileContent
	}
	return func(yield func(*thread.Event) bool) {
		refs, err := c.Select(e.selection)
		e.matched += len(refs)
		for i := 0; i < len(refs) && cmp.Or(err, ctx.Err(), out.Err()) == nil; i++ {
			var event thread.Event
			if event, err = c.Load(refs[i], detail); err == nil && !yield(&event) {
				return
			}
		}
		if err != nil {
			c.Owner.Warn(err)
		}
	}
}
