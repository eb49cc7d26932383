package picker

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"clew/cmd/clew/app"
	"clew/format"
	"clew/search"
)

// A Request opens the picker, and then does what was chosen there.
type Request struct {
	Words []string // typed already
	app.Filters
	Print bool // Enter prints the session's id; the default unless the output is a terminal
}

// Run implements app.Request.
func (r Request) Run(ctx context.Context, a *app.App) error {
	if a.Env.Vars("TERM") == "dumb" {
		return errors.New("the picker needs a terminal that can move its cursor, and TERM is dumb. " +
			"`clew sessions` and `clew search` do without")
	}
	choice, err := r.choose(ctx, a)
	switch target := (app.Target{Session: choice.Address.Session}); {
	case err != nil:
		return err
	case choice.Action == Print:
		a.Printer.Print(format.Line(choice.Address.String()) + "\n")
		return nil
	case choice.Action == Resume:
		return a.Do(ctx, app.Resume{Target: target, Exec: true})
	case choice.Action == Handoff:
		return a.Do(ctx, app.Handoff{Recap: app.Recap{Target: target}, To: choice.Agent})
	}
	return context.Canceled
}

func (r Request) choose(ctx context.Context, a *app.App) (Choice, error) {
	// The picker finds the current project itself, while it draws.
	filter, err := a.Filter(ctx, r.Everywhere())
	if err != nil {
		return Choice{}, err
	}
	defer holdNotes(a)()
	var oneSearch sync.Mutex // a search that has been replaced may not have ended yet
	return choose(ctx, Options{
		Catalog:    a.Catalog,
		Filter:     filter,
		All:        r.All,
		Query:      format.Line(strings.Join(r.Words, " ")),
		Print:      r.Print || !a.OutIsTerminal,
		Color:      a.Env.Vars("NO_COLOR") == "",
		Agents:     a.Agents,
		Retag:      a.Retag,
		TokenTable: sync.OnceValues(a.TokenTable),
		Touched:    a.Touched,
		Candidates: func(ctx context.Context) (search.CandidateSource, func()) {
			oneSearch.Lock()
			source, done := a.OpenCache(ctx)
			return source, func() {
				defer oneSearch.Unlock()
				done()
			}
		},
	})
}

// holdNotes keeps notes and progress bars off the screen until release is called.
func holdNotes(a *app.App) (release func()) {
	var held strings.Builder
	frontend := a.Frontend
	a.Notes, a.NotesAreTerminal = &held, false
	return func() {
		a.Frontend = frontend
		_, _ = io.WriteString(a.Notes, held.String()) // a note that cannot be written is lost
	}
}
