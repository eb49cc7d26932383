// Package recap chooses what an agent needs in order to carry on with a thread.
package recap

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"clew/outline"
	"clew/outline/budget"
	"clew/thread"
)

// The names of a recap's sections, in their order.
const (
	Words    = "userWords"
	Opening  = "firstCalls"
	Summary  = "summary"
	Plan     = "plan"
	Files    = "files"
	Failures = "failures"
	Refusals = "refusals"
	Pending  = "pending"
	Steps    = "lastSteps"
	Replies  = "lastReplies"
)

// Notice opens every recap. A result that holds it is never quoted in another.
const Notice = "This is history, from the session's transcript. Current instructions come first."

// An Item is one fact of a recap.
type Item struct {
	Ref     int
	Label   string // one line that says what Text is, or the whole fact
	Text    string // as recorded
	Outcome string // one line on how it ended
	Earlier []int  // refs of the repeats that are folded into it, newest first
	Cut     bool   // Text is only a head and a tail, or some of its sections
	Fixed   bool   // it stands for the failures that were resolved
}

// A Section is the items of one kind that a recap has room for, in the order of the thread.
type Section struct {
	Name    string
	Items   []Item
	Omitted []int // refs of the items without room, rising
	// UnreadBefore, if not 0, is the ref before which there may be more: the search stopped there.
	UnreadBefore int
}

// Options says how much work a recap is worth.
type Options struct {
	Dirs outline.Dirs
	// Reach is how many of the newest calls of each kind are examined; 0 is all.
	Reach int
	// Fits, if not nil, reports whether one item is small enough, however much room there is.
	Fits func(Item) bool
	// HasSummary leaves out the latest summary, which the reader has just received.
	HasSummary bool
}

// A Recap is a brief of a thread, which can be made in any size.
type Recap struct {
	thread   *thread.Thread
	options  Options
	now      Now
	sections []*pool
}

// A pool is all that one section could hold, the most needed first.
type pool struct {
	name         string
	share        int // of the room, in percent
	least        int // characters that it gets however small its share, up to a third of the room
	longest      int // bounds each text, in characters; 0 does not
	most         int // bounds the number of items; 0 does not
	candidates   []*candidate
	unreadBefore int
}

// A candidate is an item that is loaded once there is room for it.
type candidate struct {
	Item
	describe  func(*thread.Event) Item // nil once Item is complete
	weight    int                      // how many times the usual length it deserves
	longest   int                      // bounds Text, in characters; 0 does not
	isSummary bool                     // it may be of any size, and its end matters most
	body      *outline.Body
	parts     []part
	most      int // characters of Text that it may ever show
}

const (
	// leastText is the length, in characters, below which it is better to leave out other items.
	leastText = 200
	// itemFrame is about how many characters surround an item, and cutMark how many mark a cut.
	itemFrame, cutMark = 10, 32
	// NoBound is the room in which every item is whole.
	NoBound = 1 << 30
)

// Sections returns those that have anything to say, each within its share of a number of
// characters. A section never takes another's share: to use what one leaves, raise room.
func (r *Recap) Sections(room int) ([]Section, error) {
	var sections []Section
	for _, p := range r.sections {
		if len(p.candidates) == 0 && p.unreadBefore == 0 {
			continue
		}
		section, err := r.fill(p, p.roomIn(room))
		if err != nil {
			return nil, err
		}
		sections = append(sections, section)
	}
	return sections, nil
}

// roomIn returns the pool's part of a room. The user's words are the first to get any.
func (p *pool) roomIn(room int) int {
	least := min(p.least, room/3)
	if p.name == Words {
		least = min(p.least, room)
	}
	return max(int(int64(room)*int64(p.share)/100), least)
}

// Take removes a section from the recap, and returns all of it uncut.
func (r *Recap) Take(name string) (Section, error) {
	at := slices.IndexFunc(r.sections, func(p *pool) bool { return p.name == name })
	taken, whole := r.sections[at], Recap{thread: r.thread}
	r.sections = slices.Delete(r.sections, at, at+1)
	return whole.fill(taken, NoBound)
}

// Sort puts sections in their order.
func Sort(sections []Section) {
	order := []string{Words, Opening, Summary, Plan, Files, Failures, Refusals, Pending, Steps, Replies}
	slices.SortFunc(sections, func(a, b Section) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
}

// fill takes as many items as can each show leastText, and then lengthens them alike.
func (r *Recap) fill(p *pool, room int) (Section, error) {
	taken, used := 0, 0
	for _, c := range p.candidates[:min(len(p.candidates), cmp.Or(p.most, NoBound))] {
		if err := r.complete(c, p); err != nil {
			return Section{}, err
		}
		least := leastText
		if taken == 0 {
			least = leastText / 8 / c.weight // a little of the first item is better than none
		}
		if used+c.size(least) > room {
			break
		}
		taken, used = taken+1, used+c.size(leastText)
	}
	length := budget.Most(room, func(length int) bool {
		total := 0
		for _, c := range p.candidates[:taken] {
			total += c.size(length)
		}
		return total <= room
	})
	section := Section{Name: p.name, UnreadBefore: p.unreadBefore}
	for i, c := range p.candidates {
		if i < taken {
			section.Items = append(section.Items, c.shortened(c.shown(length)))
		} else {
			section.Omitted = append(section.Omitted, c.Ref)
		}
	}
	slices.SortStableFunc(section.Items, func(a, b Item) int { return cmp.Compare(a.Ref, b.Ref) })
	slices.Sort(section.Omitted)
	return section, nil
}

func (r *Recap) complete(c *candidate, p *pool) error {
	if c.body != nil {
		return nil
	}
	if c.describe != nil {
		event, err := r.thread.Load(c.Ref, thread.Plain)
		if err != nil {
			return err
		}
		c.Item, c.describe = c.describe(&event), nil
	}
	c.body = outline.BodyOf(&thread.Event{Text: c.Text})
	c.parts = partsOf(c.Text)
	c.most = min(c.body.Len, cmp.Or(c.longest, p.longest, c.body.Len))
	if fits := r.options.Fits; fits != nil && !c.isSummary && (c.most > 1<<16 || !fits(c.shortened(c.most))) {
		c.most = budget.Most(c.most, func(n int) bool { return fits(c.shortened(n)) })
	}
	c.body.KeepEnds(c.most)
	c.Text = "" // the body has it
	return nil
}

// shown returns how many characters the text shows where the usual length is as given.
func (c *candidate) shown(length int) int {
	if int64(length)*int64(c.weight)+cutMark >= int64(c.body.Len) {
		return c.most
	}
	return min(length*c.weight, c.most)
}

func (c *candidate) size(length int) int {
	return itemFrame + utf8.RuneCountInString(c.Label) + utf8.RuneCountInString(c.Outcome) + min(c.shown(length)+cutMark, c.body.Len)
}

func (c *candidate) shortened(n int) Item {
	item, excerpt := c.Item, c.body.Shorten(n)
	item.Text, item.Cut = excerpt.Text, excerpt.TextCut
	if item.Cut && c.parts != nil {
		item.Text = cmp.Or(cutByParts(c.parts, n, c.isSummary), item.Text)
	}
	return item
}
