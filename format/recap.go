package format

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"clew/outline/budget"
	"clew/outline/recap"
	"clew/thread"
)

// A Bound limits a whole output. A field that is 0 does not.
type Bound struct{ Tokens, Chars, Bytes int }

// holds reports whether text takes at most the given part of the bound: 1 is all, 4 a quarter.
func (b Bound) holds(text string, part int) bool {
	return (b.Bytes == 0 || len(text) <= b.Bytes/part) &&
		(b.Chars == 0 || utf8.RuneCountInString(text) <= b.Chars/part) &&
		(b.Tokens == 0 || budget.Cost(text) <= b.Tokens/part)
}

// chars returns about how many characters the bound holds, or 0 if it has no limit.
func (b Bound) chars() int {
	limits := slices.DeleteFunc([]int{b.Tokens * budget.MostCharsPerToken, b.Chars, b.Bytes}, func(n int) bool { return n == 0 })
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}

// A Brief is the recap of one thread, to be printed.
type Brief struct {
	Session  *thread.Session
	Subagent *thread.Subagent // nil for the main thread
	Thread   *thread.Thread
	Address  string   // by which commands reach the thread
	Flags    []string // that they need to find it
	Bound    Bound
	// WholeWords puts all of the user's words outside the bound.
	WholeWords bool
	// Before and After are safe text that surrounds the Markdown, within the bound.
	Before, After string
}

const (
	// charsPerCall sets how many calls of each kind are examined for a bound: more than it can list.
	charsPerCall, leastReach = 50, 200
	// spareRoom is how far a section may outgrow its share where the others leave theirs unused.
	spareRoom = 32
	// roomStep is how finely the room is fitted, as a part of the bound.
	roomStep = 256
)

// Recap prints the largest recap that the bound holds. No item takes over a quarter of it.
func (p *Printer) Recap(b *Brief) error {
	options := recap.Options{Dirs: p.Dirs(b.Session)}
	if b.Bound.chars() > 0 {
		options.Fits = func(item recap.Item) bool { return b.Bound.holds(p.recapItem(item), 4) }
		if !b.WholeWords {
			options.Reach = max(b.Bound.chars()/charsPerCall, leastReach)
		}
	}
	whole, err := recap.New(b.Thread, options)
	if err != nil {
		return err
	}
	var sections []recap.Section
	if b.WholeWords {
		words, err := whole.TakeWords()
		if err != nil {
			return err
		}
		sections = append(sections, words)
	}
	fitted, err := p.fitRecap(b, whole)
	if err == nil {
		p.recap(b, append(sections, fitted...))
	}
	return err
}

// fitRecap sets Room, and returns the sections that then fit.
func (p *Printer) fitRecap(b *Brief, whole *recap.Recap) (fitted []recap.Section, err error) {
	if b.Bound.chars() == 0 {
		return whole.Sections(recap.NoBound)
	}
	step := max(min(b.Bound.chars(), recap.NoBound/spareRoom)/roomStep, 1)
	fits := func(steps, part int) bool {
		sections, failure := whole.Sections(steps * step)
		err = cmp.Or(err, failure)
		return err == nil && b.Bound.holds(p.Render(func(p *Printer) { p.recap(b, sections) }), part)
	}
	for p.Room = Ample; p.Room < Bare && !fits(0, 2); {
		p.Room++
	}
	if !fits(0, 1) {
		return nil, cmp.Or(err, fmt.Errorf("the bound cannot hold the least recap of %s; raise --tokens or --max-chars", b.Session.HexID))
	}
	steps := budget.Most(spareRoom*roomStep, func(steps int) bool { return fits(steps, 1) })
	if err != nil {
		return nil, err
	}
	return whole.Sections(steps * step)
}

func (p *Printer) recap(b *Brief, sections []recap.Section) {
	if p.Format == JSON || p.Format == NDJSON {
		p.recapJSON(b, sections)
	} else {
		p.recapMarkdown(b, sections)
	}
}

// recapItem returns an item as it is printed.
func (p *Printer) recapItem(item recap.Item) string {
	if p.Format == JSON || p.Format == NDJSON {
		return p.encodeAt(itemJSON(item), 4)
	}
	return itemMarkdown(item)
}

// A suggestion is a command that fetches more of a thread.
type suggestion struct {
	Command string `json:"command"`
	Purpose string `json:"purpose,omitempty"`
}

// suggestions returns the commands that fetch what a recap leaves out, the most needed first.
func (p *Printer) suggestions(b *Brief, sections []recap.Section) (list []suggestion) {
	add := func(needed bool, purpose string, args ...string) {
		if p.Room != Ample {
			purpose = ""
		}
		if needed {
			list = append(list, suggestion{Command(slices.Concat([]string{"clew"}, args, b.Flags)...), purpose})
		}
	}
	has := func(name string, test func(recap.Section) bool) bool {
		return p.Room != Bare && slices.ContainsFunc(sections, func(s recap.Section) bool { return s.Name == name && test(s) })
	}
	present := func(recap.Section) bool { return true }
	incomplete := func(s recap.Section) bool {
		return len(s.Omitted) > 0 || s.UnreadBefore > 0 || slices.ContainsFunc(s.Items, func(item recap.Item) bool { return item.Cut })
	}
	isMain := b.Subagent == nil
	add(true, "event #N in full", "read", b.Address, "--entry", "N")
	add(true, "the latest events, one row each", "outline", b.Address, "--last", "40")
	add(has(recap.Words, incomplete), "all that the user said", "read", b.Address, "--role", "user")
	add(has(recap.Failures, present), "every failed call", "outline", b.Address, "--errors")
	add(has(recap.Files, present) && isMain, "every file operation, subagents' too", "files", b.Address)
	add(has(recap.Pending, present) && isMain, "the thread of the subagent started at #N", "outline", b.Address, "--subagent", "N")
	add(p.Room == Ample && isMain, "find WORDS anywhere in it", "search", "WORDS", "--session", b.Address, "--in", "all")
	return list
}

type recapItemJSON struct {
	Ref       int    `json:"ref"`
	Label     string `json:"label,omitempty"`
	Text      string `json:"text,omitempty"`
	Outcome   string `json:"outcome,omitempty"`
	Times     int    `json:"times,omitempty"`
	Earlier   []int  `json:"earlier,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
}

// mostRefs is how many refs are listed before only their number and range are given.
const mostRefs = 6

func itemJSON(item recap.Item) recapItemJSON {
	out := recapItemJSON{Ref: item.Ref, Label: item.Label, Text: item.Text, Outcome: item.Outcome, Truncated: item.Cut}
	if n := len(item.Earlier); n > 0 {
		out.Times, out.Earlier = n+1, item.Earlier[:min(n, mostRefs)]
	}
	return out
}

type recapSectionJSON struct {
	Name         string          `json:"name"`
	Items        []recapItemJSON `json:"items"`
	Omitted      *omittedJSON    `json:"omitted,omitempty"`
	UnreadBefore int             `json:"unreadBefore,omitempty"`
}

type omittedJSON struct {
	Count int `json:"count"`
	From  int `json:"from"`
	To    int `json:"to"`
}

func omittedOf(refs []int) *omittedJSON {
	if len(refs) == 0 {
		return nil
	}
	return &omittedJSON{len(refs), refs[0], refs[len(refs)-1]}
}

// withItems parts the sections that are printed from the refs of the others. With ample room a
// section that has no room for an item is still named.
func (p *Printer) withItems(sections []recap.Section) (shown []recap.Section, omitted []int) {
	for _, s := range sections {
		if len(s.Items) > 0 || p.Room == Ample && len(s.Omitted)+s.UnreadBefore > 0 {
			shown = append(shown, s)
		} else {
			omitted = append(omitted, s.Omitted...)
		}
	}
	slices.Sort(omitted)
	return shown, slices.Compact(omitted)
}

func (p *Printer) recapJSON(b *Brief, sections []recap.Section) {
	shown, omitted := p.withItems(sections)
	list := make([]recapSectionJSON, len(shown))
	for i, s := range shown {
		list[i] = recapSectionJSON{Name: s.Name, Items: []recapItemJSON{}, Omitted: omittedOf(s.Omitted), UnreadBefore: s.UnreadBefore}
		for _, item := range s.Items {
			list[i].Items = append(list[i].Items, itemJSON(item))
		}
	}
	p.Object(struct {
		ThreadJSON
		Notice   string             `json:"notice"`
		Sections []recapSectionJSON `json:"sections"`
		Omitted  *omittedJSON       `json:"omitted,omitempty"`
		More     []suggestion       `json:"more"`
	}{p.ThreadJSON(b.Session, b.Subagent), recap.Notice, list, omittedOf(omitted), p.suggestions(b, sections)}, "")
}
