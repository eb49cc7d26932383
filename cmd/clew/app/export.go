package app

import (
	"cmp"
	"context"
	"io"
	"iter"
	"path/filepath"

	"clew/format"
	"clew/outline"
	"clew/reader/catalog"
	"clew/thread"
)

// Export writes a session whole, or with filters and no Session the events of many.
type Export struct {
	Session Optional
	Filters
	Events
	outline.Window // of each main thread
	NoSubagents    bool
	Anonymize      bool // replace the home folder and the user's name
	Output         Output
	InferFormat    bool // from the number of sessions and the output's extension
}

func (Export) isPassedOn() {}

// Run implements Request.
func (r Export) Run(ctx context.Context, a *App) error {
	if err := exclusive(r.First > 0 && r.Last > 0, "first", "last"); err != nil {
		return err
	}
	many := !r.Session.Given && r.selectMany()
	if r.InferFormat {
		a.Printer.Format = r.format(many)
	}
	if many && a.Printer.Format != format.NDJSON {
		return Usagef("Many sessions are exported only as NDJSON. Name one SESSION for %s.", a.Printer.Format)
	}
	r.Session.Given = !many
	sessions, filter, err := a.selectSessions(ctx, r.Session, r.Filters)
	if err != nil {
		return err
	}
	if len(sessions) == 0 {
		return a.noSession(ctx, filter)
	}
	run := &exportRun{Export: r, app: a, printer: a.Printer}
	if r.Output.Path == "" {
		return run.print(ctx, sessions)
	}
	return a.write(ctx, r.Output, func(w io.Writer) error {
		run.printer = new(*a.Printer)
		run.printer.Out = w
		return run.print(ctx, sessions)
	})
}

func (r Export) format(many bool) format.Format {
	switch extension := filepath.Ext(r.Output.Path); {
	case many || extension == ".ndjson" || extension == ".jsonl":
		return format.NDJSON
	case extension == ".json":
		return format.JSON
	case extension == ".html" || extension == ".htm":
		return format.HTML
	}
	return format.Markdown
}

type exportRun struct {
	Export
	app     *App
	printer *format.Printer
	matched int // events so far

	// These are of the session that is being printed.
	anonymizer *anonymizer     // may be nil
	linked     map[string]bool // the subagents and workflow runs that its events have named
}

// print exports sessions. Among many, one that cannot be read costs a warning.
func (r *exportRun) print(ctx context.Context, sessions []*catalog.Session) error {
	for _, session := range sessions {
		main, err := r.app.open(ctx, namedThread{owner: session})
		if err == nil {
			r.printSession(ctx, main)
			err = main.Close()
		}
		if stop := cmp.Or(ctx.Err(), r.printer.Err()); stop != nil {
			return stop
		}
		if err != nil && len(sessions) == 1 {
			return err
		} else if err != nil {
			session.Warn(err)
		}
	}
	if r.matched == 0 {
		r.app.Note("No event matches. Try without --role, --kind, --tool, --errors, --after and --before.")
	}
	return nil
}

func (r *exportRun) printSession(ctx context.Context, main *catalog.Thread) {
	r.linked = map[string]bool{}
	if r.Anonymize {
		r.anonymizer = r.app.anonymizerFor(main.Session)
		r.printer.Home = r.anonymizer.text(r.app.Env.Home)
		r.printer.Warnings = func() []thread.Warning { return *anonymized(r.anonymizer, new(r.app.warnings.forJSON())) }
	}
	format.Export{Session: anonymized(r.anonymizer, main.Session), Chapters: r.chapters(ctx, main)}.Print(r.printer)
}

// chapters yields the main thread and its subagents': with a window, those that its events name.
func (r *exportRun) chapters(ctx context.Context, main *catalog.Thread) iter.Seq[format.Chapter] {
	return func(yield func(format.Chapter) bool) {
		if !yield(format.Chapter{Events: r.events(ctx, main)}) || r.NoSubagents {
			return
		}
		for _, agent := range main.Owner.Subagents(ctx) {
			if r.Window != (outline.Window{}) && !r.linked[agent.ID] && (agent.RunID == "" || !r.linked[agent.RunID]) {
				continue
			}
			t, err := r.app.open(ctx, namedThread{owner: main.Owner, subagent: &agent})
			if err != nil {
				main.Owner.Warn(err)
				continue
			}
			more := yield(format.Chapter{Subagent: anonymized(r.anonymizer, &agent), Events: r.events(ctx, t)})
			_ = t.Close() // it was only read
			if !more {
				return
			}
		}
	}
}

func (r *exportRun) events(ctx context.Context, t *catalog.Thread) iter.Seq[*thread.Event] {
	isJSON := r.printer.Format.IsJSON()
	detail := thread.Spilled
	if !isJSON {
		detail |= thread.FileContent
	}
	return func(yield func(*thread.Event) bool) {
		refs, err := t.Select(r.selection(isJSON))
		if t.Subagent == nil {
			refs = r.Page(refs).Refs
		}
		r.matched += len(refs)
		for i := 0; i < len(refs) && cmp.Or(err, ctx.Err(), r.printer.Err()) == nil; i++ {
			var event thread.Event
			event, err = t.Load(refs[i], detail)
			r.linked[event.Subagent] = true
			if event.Workflow != nil {
				r.linked[event.Workflow.RunID] = true
			}
			if err == nil && !yield(anonymized(r.anonymizer, &event)) {
				return
			}
		}
		if err != nil {
			t.Owner.Warn(err)
		}
	}
}
