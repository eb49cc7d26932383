package format

import (
	"cmp"
	"errors"
	"fmt"

	"clew/outline"
	"clew/outline/budget"
	"clew/thread"
)

// Events is a page whose events are printed in full.
type Events struct {
	ThreadPage
	// Event returns an event, if whole with its spilled output. A budget asks only for those that it tries.
	Event   func(ref int, whole bool) (thread.Event, error)
	Results bool          // in text, calls come with their input and result
	Focus   int           // the ref of an event that does so in any case
	Spans   outline.Spans // if not nil, what is wanted of an Entry, or of the page's first event
	// NextPart spells the request for more of one event, and NextPiece the one for a window that
	// begins with more of its first event.
	NextPart  func(ref int, rest outline.Spans) string
	NextPiece func(window outline.Window, rest outline.Spans) string
	// PromptsFirst cuts compaction summaries to their ends before a budget leaves out any other event.
	PromptsFirst bool
}

// PrintPage implements PagedResult.
func (v Events) PrintPage(p *Printer, tokens int) (next string, err error) {
	if v.Spans == nil || len(v.Page.Refs) == 0 {
		next, err = v.printWhole(p, tokens)
		if !errors.Is(err, errTooSmall) || len(v.Page.Refs) == 0 {
			return next, err
		}
	}
	return v.printPiece(p, tokens)
}

// printPiece prints a piece of the page's first event, and names one request for both the rest of it
// and the rest of the page. That takes less room than the two of printWhole, so that a budget which
// has held one page also holds the next.
func (v Events) printPiece(p *Printer, tokens int) (next string, err error) {
	v.Focus = 0 // the next request has none
	r := newPager(p, v, tokens)
	held, err := r.load(v.Page.Edge(1))
	if err != nil {
		return "", err
	}
	body, spans := held.body(), v.Spans
	body.Terse = true
	if spans == nil {
		spans = outline.Whole
	}
	if tokens == 0 {
		held.Excerpt = body.Take(spans, body.Len)
		r.held[held.Event.Ref] = held
		return "", r.print(v.Page)(p)
	}
	keeping := func(chars int) output {
		page := v.Page.Keep(1)
		r.NextPage = v.NextPage
		held.Excerpt, held.Next = body.Take(spans, chars), ""
		if rest := held.Excerpt.Rest; len(rest) > 0 && r.hasBody(held) {
			page.Next = new(v.Page.FromEdge())
			r.NextPage = func(window outline.Window) string { return v.NextPiece(window, rest) }
		}
		next = r.next(page)
		return r.print(page)
	}
	f := &fitting{printer: p, budget: tokens}
	p.Room = Bare
	chars := budget.Most(min(body.Len, r.mostChars()), func(chars int) bool { return f.fits(keeping(chars)) })
	err = f.finish(keeping(max(chars, 1)))
	return next, err
}

// printWhole prints whole events, but for those that no page can hold.
func (v Events) printWhole(p *Printer, tokens int) (next string, err error) {
	r := newPager(p, v, tokens)
	if tokens == 0 {
		return "", r.print(v.Page)(p)
	}
	f, total := &fitting{printer: p, budget: tokens}, len(v.Page.Refs)
	keeping := func(n int) output { return r.print(v.Page.Keep(max(n, 1))) }
	n := f.most(total, r.frame(v.Page.Keep(1)), keeping)
	if n < total && v.PromptsFirst {
		r.cutsSummaries = true
		clear(r.held)
		n = f.most(total, r.frame(v.Page.Keep(1)), keeping)
	}
	for n < total && f.err == nil && r.shortenNext(f, n, keeping) {
		n++
		n += budget.Most(total-n, func(more int) bool { return f.fits(keeping(n + more)) })
	}
	page := v.Page.Keep(max(n, 1))
	next = v.next(page)
	for _, ref := range page.Refs {
		next = cmp.Or(next, r.held[ref].Next)
	}
	return next, f.finish(keeping(n))
}

// An Entry is the one event in Focus, or some spans of its body.
type Entry struct{ Events }

// PrintPage implements PagedResult.
func (v Entry) PrintPage(p *Printer, tokens int) (next string, err error) {
	r, ref, spans := newPager(p, v.Events, tokens), v.Focus, v.Spans
	held, err := r.load(ref)
	if err != nil {
		return "", err
	}
	body := held.body()
	if spans != nil && spans[0].From >= max(body.Len, 1) {
		return "", fmt.Errorf("--offset %d is past the end of entry #%d, which has %d characters", spans[0].From, ref, body.Len)
	}
	keeping := func(chars int) output {
		return func(p *Printer) error {
			if spans != nil {
				r.excerpt(held, body.Take(spans, chars))
			} else {
				r.excerpt(held, body.Shorten(chars))
			}
			p.entry(&v.ThreadPage, held.Shown)
			return nil
		}
	}
	if tokens == 0 {
		return "", keeping(body.Len)(p)
	}
	f, most := &fitting{printer: p, budget: tokens}, min(body.Len, r.mostChars())
	chars := most
	if !f.fits(keeping(most)) {
		chars = f.most(most, keeping(0), keeping)
	}
	if chars == 0 && most > 0 {
		body.Terse = p.Room == Bare
		chars = max(f.most(most, keeping(0), keeping), 1)
	}
	err = f.finish(keeping(chars))
	return held.Next, err
}

func (p *Printer) entry(v *ThreadPage, s Shown) {
	switch p.Format {
	case Text:
		p.Print(p.EventText(s))
	case NDJSON:
		p.Item(p.EventJSON(s))
	default:
		next := s.Next
		s.Next = ""
		p.Object(struct {
			ThreadJSON
			Event EventJSON `json:"event"`
		}{p.ThreadJSON(v.Session, v.Subagent), p.EventJSON(s)}, next)
	}
}

// A pager prints pages of a thread. Under a budget it holds the events that it has tried.
type pager struct {
	Events
	tokens int
	dirs   outline.Dirs
	asText bool
	held   map[int]*heldEvent

	cutsSummaries bool
}

type heldEvent struct {
	Shown
	whole *outline.Body
}

func (h *heldEvent) body() *outline.Body {
	if h.whole == nil {
		h.whole = outline.BodyOf(h.Event)
	}
	return h.whole
}

func newPager(p *Printer, v Events, tokens int) *pager {
	return &pager{Events: v, tokens: tokens, dirs: p.Dirs(v.Session), asText: p.Format == Text, held: map[int]*heldEvent{}}
}

// mostChars is more than the budget can hold.
func (r *pager) mostChars() int { return r.tokens * budget.MostCharsPerToken }

// hasBody reports whether an event is printed with text that can be shortened.
func (r *pager) hasBody(h *heldEvent) bool { return h.Event.Tool == nil || h.InFull || !r.asText }

func (r *pager) load(ref int) (*heldEvent, error) {
	if held := r.held[ref]; held != nil {
		return held, nil
	}
	event, err := r.Event(ref, ref == r.Focus)
	if err != nil {
		return nil, err
	}
	if r.asText {
		event = outline.WithDiff(event)
	}
	inFull := r.Results || ref == r.Focus || outline.RowCutsUserWords(&event)
	held := &heldEvent{Shown: Shown{Event: &event, Dirs: r.dirs, InFull: inFull}}
	if r.tokens > 0 {
		r.held[ref] = held
		if r.cutsSummaries && event.Kind == thread.Compaction {
			r.excerpt(held, held.body().Shorten(leastExcerpt/2))
		} else if r.hasBody(held) {
			r.excerpt(held, held.body().Shorten(r.mostChars())) // keeps trials of a huge event cheap
		}
	}
	return held, nil
}

func (r *pager) excerpt(held *heldEvent, excerpt *outline.Excerpt) {
	held.Excerpt, held.Next = excerpt, ""
	if len(excerpt.Rest) > 0 {
		held.Next = r.NextPart(held.Event.Ref, excerpt.Rest)
	}
}

// leastExcerpt is the fewest characters for which it is worth ending a page with part of an event.
const leastExcerpt = 400

// shortenNext fits the event after the n that a page holds onto it, in part, and reports whether
// it did. An event that the next page can hold whole is left for that one.
func (r *pager) shortenNext(f *fitting, n int, keeping func(int) output) bool {
	ref := r.Page.Edge(n + 1)
	held := r.held[ref]
	alone := r.print(outline.Page{Refs: []int{ref}})
	if held != nil && n > 0 && r.cutsSummaries && held.Event.Kind == thread.Compaction {
		return false
	}
	if held == nil || !r.hasBody(held) || n > 0 && ref != r.Focus && f.cost(alone) < r.tokens*3/4 {
		return false
	}
	whole, body := held.Excerpt, held.body()
	// While others wait, one event takes at most half of the budget, so that the page shows it in context.
	fitsIn := func(share int) int {
		return budget.Most(min(body.Len, r.mostChars()), func(chars int) bool {
			r.excerpt(held, body.Shorten(chars))
			return f.fits(keeping(n+1)) && budget.Cost(held.Excerpt.Input+held.Excerpt.Text) <= share
		})
	}
	share := r.tokens
	if n+1 < len(r.Page.Refs) {
		share /= 2
	}
	chars := fitsIn(share)
	for ; n == 0 && chars == 0 && f.printer.Room < Bare; chars = fitsIn(share) {
		f.printer.Room++
	}
	if n > 0 && chars < leastExcerpt {
		r.excerpt(held, whole)
		return false
	}
	r.excerpt(held, body.Shorten(chars))
	return true
}

// frame prints a page without its events.
func (r *pager) frame(page outline.Page) output {
	page.Refs = nil
	return r.print(page)
}

func (r *pager) print(page outline.Page) output {
	return func(p *Printer) error {
		above, below := r.omissions(page)
		if r.asText {
			p.FrontMatter(p.ThreadFields(r.Session, r.Subagent))
			p.paragraph(above)
		} else {
			p.BeginList(p.pageJSON(&r.ThreadPage, page), "events")
		}
		for _, ref := range page.Refs {
			held, err := r.load(ref)
			err = cmp.Or(err, p.Err())
			if err != nil {
				return err
			}
			if r.asText {
				p.paragraph(p.EventText(held.Shown))
			} else {
				p.Item(p.EventJSON(held.Shown))
			}
		}
		if r.asText {
			p.paragraph(below)
		}
		p.EndList(nil, r.next(page))
		return nil
	}
}

// paragraph prints text, if there is any, after a blank line.
func (p *Printer) paragraph(text string) {
	if text != "" {
		p.Print("\n" + text)
	}
}
