package app

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync"

	"clew/format"
	"clew/outline"
	"clew/reader/catalog"
	"clew/thread"
)

// Read prints a thread's events in full, or one of them.
type Read struct {
	View
	Entry   int    // the ref of one event
	Section string // a heading within that event, or else within the newest that has it
	Offset  Offset // of that event or section, or else of the event at which the window starts
	Results bool   // each call comes with its input and result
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
		exclusive(r.Section != "" && r.Context > 0, "section", "context"),
	)
	if err != nil {
		return err
	}
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	if named.ref > 0 && r.Entry > 0 && r.Entry != named.ref {
		return Usagef("The address names #%d and --entry names #%d. Give one of them.", named.ref, r.Entry)
	}
	r.Entry = cmp.Or(r.Entry, named.ref)
	offsetOfNothing := r.Offset.Spans != nil && r.Section == "" && r.Window == outline.Window{}
	if r.Entry == 0 && (offsetOfNothing || r.Context > 0) {
		return Usagef("--offset and --context need an event: give an address such as HEX#12, or --entry.")
	}
	t, err := a.open(ctx, named)
	if err != nil {
		return err
	}
	defer t.Close()
	result, err := r.result(ctx, a, t)
	if err != nil {
		return err
	}
	return a.showPage(result, r.Budget)
}

func (r Read) result(ctx context.Context, a *App, t *catalog.Thread) (format.PagedResult, error) {
	alone := r.Entry > 0 && r.Context == 0
	page, err := outline.Page{Refs: []int{r.Entry}}, error(nil)
	if alone {
		err = t.Has(r.Entry)
	} else {
		page, err = a.page(t, r.View, r.Entry)
	}
	if err != nil {
		return nil, err
	}
	events := r.events(ctx, a, t, page)
	switch {
	case r.Section != "":
		section, err := findSection(t, page.Refs, r.Section)
		events.Focus = section.Ref
		events.Event = func(int, bool) (thread.Event, error) { return section, nil }
		return format.Entry{Events: events}, err
	case alone:
		return format.Entry{Events: events}, nil
	}
	return events, nil
}

func (r Read) events(ctx context.Context, a *App, t *catalog.Thread, page outline.Page) format.Events {
	address := sync.OnceValue(func() string { return a.addressOf(ctx, t) })
	// Outside text Results changes nothing, and a small budget needs the room.
	results := r.Results && a.Printer.Format == format.Text
	nextPage := func(window outline.Window, rest outline.Spans) string {
		return a.Continuation(Read{View: r.at(address(), window), Offset: Offset{rest}, Results: results})
	}
	return format.Events{
		ThreadPage: format.ThreadPage{
			Session: t.Session, Subagent: t.Subagent, Page: page,
			NextPage: func(window outline.Window) string { return nextPage(window, nil) },
		},
		PromptsFirst: r.Role == "user",
		Results:      r.Results,
		Focus:        r.Entry,
		Spans:        r.Offset.Spans,
		Event: func(ref int, whole bool) (thread.Event, error) {
			if whole {
				return t.Load(ref, thread.Spilled)
			}
			return t.Load(ref, thread.Plain)
		},
		NextPiece: nextPage,
		NextPart: func(ref int, rest outline.Spans) string {
			target := Target{Session: address() + "#" + strconv.Itoa(ref)}
			return a.Continuation(Read{View: View{Target: target, Budget: r.Budget}, Section: r.Section, Offset: Offset{rest}})
		},
	}
}
