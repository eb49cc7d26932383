package app

import (
	"slices"

	"clew/outline"
	"clew/outline/outcome"
	"clew/reader/catalog"
	"clew/thread"
)

// A View is what Outline and Read share: which thread, which of its events, and how much.
type View struct {
	Target
	Events
	outline.Window
	Context int // with an address, the events on each side of it
	Budget  Budget
}

// page returns the events that a view picks: its window, or what lies around focus if that is not 0.
func (a *App) page(t *catalog.Thread, v View, focus int) (outline.Page, error) {
	selection := v.selection(false)
	selection.AlsoFailed = func(e *thread.Event) bool {
		call, _ := outcome.OfCall(t.Thread, e) // what cannot be loaded is reported when it is printed
		return call != nil && call.Status == outcome.Failed
	}
	refs, err := t.Select(selection)
	if err != nil {
		return outline.Page{}, err
	}
	if focus > 0 {
		if err := t.Has(focus); err != nil {
			return outline.Page{}, err
		}
		if at, selected := slices.BinarySearch(refs, focus); !selected {
			refs = slices.Insert(refs, at, focus)
		}
		v.Window = outline.Around(refs, focus, v.Context)
	}
	page := v.Page(refs)
	if t.Len() == 0 {
		a.Note("The thread has no events.")
	} else if len(page.Refs) == 0 {
		hidden := "--thinking, --extra and --abandoned"
		if !a.Offers("thinking") {
			hidden = "--kind thinking,extra and --abandoned"
		}
		a.Note("No event matches. The thread has %s in all; %s show the hidden ones.", thread.Plural(t.Len(), "event"), hidden)
	}
	return page, nil
}

// at returns the view of another window of the thread at an address.
func (v View) at(address string, window outline.Window) View {
	return View{Target: Target{Session: address}, Events: v.Events, Window: window, Budget: v.Budget}
}
