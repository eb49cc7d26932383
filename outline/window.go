package outline

import "slices"

// A Window picks a run of events. Its zero value picks all; a field that is 0 sets no bound.
type Window struct {
	First, Last   int // how many, from the start or the end
	After, Before int // refs, themselves left out
}

// A Page is the run of selected events that is printed.
type Page struct {
	Refs                        []int
	OmittedBefore, OmittedAfter int
	// Next, if a budget cut the page short, is the window that holds the rest of it.
	Next *Window

	window Window
}

// Page applies the window to refs, which rise.
func (w Window) Page(refs []int) Page {
	from, _ := slices.BinarySearch(refs, w.After+1)
	to := len(refs)
	if w.Before > 0 {
		to, _ = slices.BinarySearch(refs, w.Before)
		from = min(from, to)
	}
	if w.First > 0 {
		to = from + min(to-from, w.First)
	}
	if w.Last > 0 {
		from = max(from, to-w.Last)
	}
	return Page{Refs: refs[from:to], OmittedBefore: from, OmittedAfter: len(refs) - to, window: w}
}

// Around returns the window of an event and its n neighbours on each side among refs, which hold it.
func Around(refs []int, ref, n int) Window {
	at, _ := slices.BinarySearch(refs, ref)
	return Window{After: refs[at-min(n, at)] - 1, Before: refs[at+min(n, len(refs)-1-at)] + 1}
}

// Forward reports whether the page is read from its start, so that a budget keeps its oldest
// events. Otherwise it keeps the newest.
func (p Page) Forward() bool {
	return p.window.First > 0 || p.window.After > 0 && p.window.Last == 0
}

// Keep returns the page cut down to n events, at least one.
func (p Page) Keep(n int) Page {
	dropped := len(p.Refs) - n
	if dropped <= 0 {
		return p
	}
	next := p.window
	if p.Forward() {
		p.Refs, p.OmittedAfter = p.Refs[:n], p.OmittedAfter+dropped
		next.After, next.First = p.Refs[n-1], min(next.First, dropped)
	} else {
		p.Refs, p.OmittedBefore = p.Refs[dropped:], p.OmittedBefore+dropped
		next.Before, next.Last = p.Refs[0], min(next.Last, dropped)
	}
	p.Next = &next
	return p
}

// FromEdge returns the window of the page as one that is bounded where Keep starts.
func (p Page) FromEdge() Window {
	w := p.window
	if p.Forward() {
		w.After = p.Edge(1) - 1
	} else {
		w.Before = p.Edge(1) + 1
	}
	return w
}

// Edge returns the ref of the nth event that Keep keeps, counting from 1.
func (p Page) Edge(n int) int {
	if p.Forward() {
		return p.Refs[n-1]
	}
	return p.Refs[len(p.Refs)-n]
}
