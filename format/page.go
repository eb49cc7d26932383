package format

import (
	"cmp"

	"clew/outline"
	"clew/outline/budget"
	"clew/thread"
)

// A ThreadPage is a page of one thread, to be printed as an Outline or as Events.
type ThreadPage struct {
	Session  *thread.Session
	Subagent *thread.Subagent // nil for the main thread
	Page     outline.Page
	NextPage func(outline.Window) string // spells the request for another window
}

func (v *ThreadPage) next(page outline.Page) string {
	if page.Next == nil {
		return ""
	}
	return v.NextPage(*page.Next)
}

type pageJSON struct {
	ThreadJSON
	OmittedBefore int `json:"omittedBefore"`
	OmittedAfter  int `json:"omittedAfter"`
}

func (p *Printer) pageJSON(v *ThreadPage, page outline.Page) pageJSON {
	return pageJSON{p.ThreadJSON(v.Session, v.Subagent), page.OmittedBefore, page.OmittedAfter}
}

// omissions returns the lines that go above and below a page in text.
func (v *ThreadPage) omissions(page outline.Page) (above, below string) {
	if page.OmittedBefore > 0 {
		above = "… " + thread.Plural(page.OmittedBefore, "earlier activity event") + " omitted\n"
	}
	if page.OmittedAfter > 0 {
		below = "… " + thread.Plural(page.OmittedAfter, "later activity event") + " omitted\n"
	}
	if next := v.next(page); next != "" && page.Forward() {
		below += continueLine(next)
	} else if next != "" {
		above += continueLine(next)
	}
	return above, below
}

func continueLine(command string) string { return "… continue with: " + command + "\n" }

// A fitting tries outputs against a budget, and keeps the first error in loading them.
type fitting struct {
	printer *Printer
	budget  int
	err     error
}

// An output prints something, unless loading it fails.
type output func(*Printer) error

func (f *fitting) cost(print output) int {
	return f.printer.Cost(f.noting(print))
}

func (f *fitting) noting(print output) func(*Printer) {
	return func(p *Printer) { f.err = cmp.Or(f.err, print(p)) }
}

func (f *fitting) fits(print output) bool { return f.cost(print) <= f.budget && f.err == nil }

// most returns the largest n up to limit whose output fits. Unless that is all of it with ample
// room, it first shrinks the room until frame, the output without content, leaves enough.
func (f *fitting) most(limit int, frame output, print func(n int) output) int {
	try := func() int { return budget.Most(limit, func(n int) bool { return f.fits(print(n)) }) }
	n := try()
	if n == limit && (n > 0 || f.fits(print(0))) {
		return n
	}
	f.printer.Within(f.budget, f.noting(frame))
	if f.printer.Room != Ample {
		n = try()
	}
	return n
}

// finish prints an output that must fit.
func (f *fitting) finish(print output) error {
	for !f.fits(print) {
		if f.err != nil || f.printer.Room == Bare {
			return cmp.Or(f.err, tooSmall(f.budget))
		}
		f.printer.Room++
	}
	return print(f.printer)
}
