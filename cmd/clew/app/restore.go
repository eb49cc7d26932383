package app

import (
	"context"
	"io"

	"clew/format"
	"clew/outline/history"
	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/thread"
)

// Restore prints a file as it stood, rebuilt from what the sessions recorded.
type Restore struct {
	PathHistory
	At     string // the address of the event, or the session, after which it is wanted
	List   bool   // its versions, in place of its text
	Output Output
}

// Run implements Request.
func (r Restore) Run(ctx context.Context, a *App) error {
	if err := exclusive(r.List && r.Output.Path != "", "list", "output"); err != nil {
		return err
	}
	filter, query, err := a.resolveFile(ctx, r.PathHistory)
	if err != nil {
		return err
	}
	end, err := r.point(ctx, a, filter)
	if err != nil {
		return err
	}
	file, err := history.Restore(ctx, a.Catalog, query, end)
	if err != nil {
		return err
	}
	a.maskFile(file)
	if r.List {
		a.show(format.Versions{File: file})
	}
	switch {
	case len(file.Versions) == 0:
		return r.noVersions(ctx, a, query)
	case r.List:
		return nil
	case !file.Last().Known:
		return catalog.NotFound("The text of %s was never recorded, only operations on it. "+
			"--list shows them, and `clew read ADDRESS` what each did.", file.Path)
	}
	return r.deliver(ctx, a, file)
}

func (r Restore) deliver(ctx context.Context, a *App, file *history.File) error {
	if r.Output.Path != "" {
		err := a.write(ctx, r.Output, func(w io.Writer) error {
			_, err := io.WriteString(w, file.Text)
			return err
		})
		if err != nil {
			return err
		}
	}
	a.show(format.Restored{File: file, Output: r.Output.Path, Terminal: a.OutIsTerminal})
	if a.Printer.Format == format.Text {
		a.Note("%s", format.Verdict(file))
	}
	return nil
}

// point returns where the file's history ends.
func (r Restore) point(ctx context.Context, a *App, filter catalog.Filter) (history.Point, error) {
	end := history.Point{Filter: filter}
	if r.At == "" {
		return end, nil
	}
	named, err := a.resolve(ctx, Target{Session: r.At})
	if err != nil {
		return end, err
	}
	t, err := a.open(ctx, named)
	if err != nil {
		return end, err
	}
	defer t.Close()
	end.Address = t.Address(named.ref)
	if named.ref == 0 {
		return end, nil
	}
	event, err := t.Event(named.ref, thread.Plain)
	if err != nil {
		return end, err
	}
	if event.Tool != nil && event.Tool.Result != nil {
		end.Time = event.Tool.Result.Time
	}
	for ref := named.ref; ref > 0 && end.Time.IsZero(); ref-- {
		end.Time = kit.FromMillis(t.Entry(ref).UnixMilli)
	}
	return end, nil
}

func (r Restore) noVersions(ctx context.Context, a *App, query history.Query) error {
	touches, sameNameFiles, err := history.Blame(ctx, a.Catalog, catalog.Filter{}, query, 1)
	if err != nil {
		return err
	}
	path := query.Paths[0]
	message := untouched(path, sameNameFiles)
	if len(touches) > 0 {
		message = "Nothing was recorded of " + path + " by that point. --list, with no --at or filter, shows its versions."
	}
	if r.List {
		return a.nothing("%s", message)
	}
	return catalog.NotFound("%s", message)
}

// maskFile masks a file's text, which is then no longer exact.
func (a *App) maskFile(file *history.File) {
	masked := a.Catalog.Mask(file.Text)
	if masked == file.Text {
		return
	}
	file.Text = masked
	last := file.Last()
	doubt := history.Doubt{Address: last.Address, Reason: "credentials in it are masked"}
	if a.Offers("redact") {
		doubt.Reason += "; --no-redact shows them"
	}
	last.Doubts = append(last.Doubts, doubt)
}
