package app

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync"

	"clew/format"
	"clew/outline"
	"clew/thread"
)

// Read prints a thread's events in full, or one of them.
type Read struct {
	View
	Entry   int // the ref of one event
	Offset  Offset
	Results bool // each call comes with its input and result
}

// An Offset is the characters of one event that are wanted.
type Offset struct{ outline.Spans }

// Set implements Value.
func (o *Offset) Set(text string) error {
	spans, ok := outline.ParseSpans(text)
	if !ok {
		return errors.New("must be a number of characters, or rising ranges such as 100-900,2000-3000")
	}
	o.Spans = spans
	return nil
}

// Run implements Request.
func (r Read) Run(ctx context.Context, a *App) error {
	err := cmp.Or(
		exclusive(r.First > 0 && r.Last > 0, "first", "last"),
		exclusive(r.Offset.Spans != nil && r.Context > 0, "offset", "context"),
	)
	if err != nil {
		return err
	}
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	focus := cmp.Or(r.Entry, named.ref)
	if named.ref > 0 && focus != named.ref {
		return Usagef("The address names #%d and --entry names #%d. Give one of them.", named.ref, focus)
	}
	if focus == 0 && (r.Offset.Spans != nil || r.Context > 0) {
		return Usagef("--offset and --context need an event: give an address such as HEX#12, or --entry.")
	}
	t, err := a.open(ctx, named)
	if err != nil {
		return err
	}
	defer t.Close()

	alone := focus > 0 && r.Context == 0
	var page outline.Page
	if alone {
		err = t.Has(focus)
	} else {
		page, err = a.page(t, r.View, focus)
	}
	if err != nil {
		return err
	}
	// Outside text Results changes nothing, and a small budget needs the room.
	nextPage := func(view View) Request {
		return Read{View: view, Results: r.Results && a.Printer.Format == format.Text}
	}
	address := sync.OnceValue(func() string { return a.addressOf(ctx, t) })
	events := format.Events{
		ThreadPage: a.threadPage(ctx, t, r.View, page, nextPage),
		Results:    r.Results,
		Focus:      focus,
		Event: func(ref int) (thread.Event, error) {
			if ref == focus {
				return t.Load(ref, thread.Spilled)
			}
			return t.Load(ref, thread.Plain)
		},
		NextPart: func(ref int, rest outline.Spans) string {
			target := Target{Session: address() + "#" + strconv.Itoa(ref)}
			return a.Continuation(Read{View: View{Target: target, Budget: r.Budget}, Offset: Offset{rest}})
		},
	}
	if alone {
		return a.showPage(format.Entry{Events: events, Spans: r.Offset.Spans}, r.Budget)
	}
	return a.showPage(events, r.Budget)
}
