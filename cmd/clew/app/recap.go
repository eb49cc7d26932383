package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"clew/format"
	"clew/outline"
	"clew/outline/budget"
	"clew/outline/recap"
	"clew/reader/catalog"
)

// Recap prints a brief to carry on from.
type Recap struct {
	Target
	Budget   Budget
	MaxChars int
}

// LeastChars is the smallest MaxChars.
const LeastChars = 500

func (Recap) isPassedOn() {}

// Run implements Request.
func (r Recap) Run(ctx context.Context, a *App) error {
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	result, err := a.recapOf(ctx, named, brief{bound: r.bound(a.callersBudget()), printer: a.Printer})
	if err == nil {
		a.show(result)
	}
	return err
}

func (r Recap) bound(usualTokens int) budget.Bound {
	if !r.Budget.Given {
		return budget.Bound{Tokens: usualTokens, Chars: r.MaxChars}
	}
	return budget.Bound{Tokens: r.Budget.Tokens, Chars: r.MaxChars}
}

// A brief is the making of one recap.
type brief struct {
	bound      budget.Bound
	printer    *format.Printer // that will print it; its Room is set to fit
	preface    string          // safe text before the Markdown, within the bound
	wholeWords bool            // all of the user's words and the summary, outside the bound
	hasSummary bool            // its reader has just been given the latest summary

	// recapOf sets these.
	thread  *catalog.Thread
	address string // by which requests reach the thread
	spell   func(Request) string
	now     recap.Now
}

// recapOf returns the recap of a thread, which it has closed again.
func (a *App) recapOf(ctx context.Context, named namedThread, b brief) (format.Recap, error) {
	t, err := a.open(ctx, named)
	if err != nil {
		return format.Recap{}, err
	}
	defer t.Close()
	b.thread, b.address, b.spell = t, a.addressOf(ctx, t), a.Suggestion
	return b.make()
}

const (
	// charsPerCall sets how many calls of each kind are examined for a bound: more than it can list.
	charsPerCall, leastReach = 50, 200
	// spareRoom is how far a section may outgrow its share where the others leave theirs unused.
	spareRoom = 32
	// roomStep is how finely the room is fitted, as a part of the bound.
	roomStep = 256
)

// make returns the largest recap that the bound holds. No item but the summary takes over a quarter of it.
func (b *brief) make() (format.Recap, error) {
	options := recap.Options{Dirs: b.printer.Dirs(b.thread.Session), HasSummary: b.hasSummary}
	if chars := b.bound.MostChars(); chars > 0 {
		options.Fits = func(item recap.Item) bool { return b.bound.Holds(b.printer.RecapItem(item), 4) }
		if !b.wholeWords {
			options.Reach = max(chars/charsPerCall, leastReach)
		}
	}
	survey, err := recap.New(b.thread.Thread, options)
	if err != nil {
		return format.Recap{}, err
	}
	var sections []recap.Section
	if b.wholeWords {
		for _, name := range []string{recap.Words, recap.Summary} {
			whole, err := survey.Take(name)
			if err != nil {
				return format.Recap{}, err
			}
			sections = append(sections, whole)
		}
	}
	fitted, err := b.fit(survey)
	sections = append(sections, fitted...)
	recap.Sort(sections)
	return b.result(sections), err
}

// fit sets the printer's Room, and returns the sections that then fit.
func (b *brief) fit(survey *recap.Recap) (fitted []recap.Section, err error) {
	if b.bound.MostChars() == 0 {
		b.now = survey.Now(0)
		return survey.Sections(recap.NoBound)
	}
	step := max(min(b.bound.MostChars(), recap.NoBound/spareRoom)/roomStep, 1)
	fits := func(steps, part int) bool {
		sections, failure := survey.Sections(steps * step)
		err = cmp.Or(err, failure)
		return err == nil && b.bound.Holds(b.printer.Render(b.result(sections).Print), part)
	}
	b.printer.Room = format.Ample
	for b.printer.Room < format.Bare && !fits(0, 2) {
		b.printer.Room++
	}
	leastSteps := 0
	if b.printer.Format.IsJSON() { // a program may read only the sections, so Now leaves room for their first item
		isEmpty := func(steps int) bool {
			sections, _ := survey.Sections(steps * step) // fits reports a failure
			return len(sections) > 0 && len(sections[0].Items) == 0
		}
		if steps := budget.Most(spareRoom*roomStep, isEmpty) + 1; fits(steps, 1) {
			leastSteps = steps
		}
	}
	b.fitNow(survey, func() bool { return fits(leastSteps, 1) })
	if !fits(0, 1) {
		const tooSmall = "the bound cannot hold the least recap of %s; raise --tokens or --max-chars"
		return nil, cmp.Or(err, fmt.Errorf(tooSmall, b.thread.Session.HexID))
	}
	steps := budget.Most(spareRoom*roomStep, func(steps int) bool { return fits(steps, 1) })
	if err != nil {
		return nil, err
	}
	return survey.Sections(steps * step)
}

// fitNow takes the fullest Now that leaves two thirds of the bound to the rest. A small bound gives it all.
func (b *brief) fitNow(survey *recap.Recap, fits func() bool) {
	const leastSharing = 3 // the size from which Now says too little to be cut for the sake of the rest
	for size := 0; size <= recap.Sizes; size++ {
		b.now = survey.Now(size)
		if (size >= leastSharing || b.bound.Holds(b.printer.RecapNow(b.now), 3)) && fits() {
			return
		}
	}
}

func (b *brief) result(sections []recap.Section) format.Recap {
	return format.Recap{
		Session: b.thread.Session, Subagent: b.thread.Subagent, LastRef: b.thread.Len(),
		Preface: b.preface, Now: b.now, Sections: sections, More: b.suggestions(sections),
	}
}

// suggestions returns the requests that fetch what a recap leaves out, the most needed first.
func (b *brief) suggestions(sections []recap.Section) (list []format.Suggestion) {
	room := b.printer.Room
	add := func(needed bool, purpose string, request Request) {
		if room != format.Ample {
			purpose = ""
		}
		if needed {
			list = append(list, format.Suggestion{Command: b.spell(request), Purpose: purpose})
		}
	}
	has := func(name string, test func(recap.Section) bool) bool {
		at := slices.IndexFunc(sections, func(s recap.Section) bool { return s.Name == name })
		return room != format.Bare && at >= 0 && test(sections[at])
	}
	present := func(recap.Section) bool { return true }
	incomplete := func(s recap.Section) bool {
		isCut := func(item recap.Item) bool { return item.Cut }
		return len(s.Omitted) > 0 || s.UnreadBefore > 0 || slices.ContainsFunc(s.Items, isCut)
	}
	own, isMain := Target{Session: b.address}, b.thread.Subagent == nil
	add(true, "event #N in full", Read{View: View{Target: own}, Entry: AnyRef})
	add(true, "the latest events, one row each", Outline{View: View{Target: own, Window: outline.Window{Last: 40}}})
	add(has(recap.Words, incomplete), "all that the user said",
		Read{View: View{Target: own, Events: Events{Role: "user", NoCompactions: true}}})
	add(has(recap.Failures, present), "every failed call",
		Outline{View: View{Target: own, Events: Events{Errors: true}}})
	add(has(recap.Files, present) && isMain, "every file operation, subagents' too", Files{Target: own})
	add(has(recap.Pending, present) && isMain, "the thread of the subagent started at #N",
		Outline{View: View{Target: Target{Session: b.address, Subagent: "N"}}})
	add(room == format.Ample && isMain, "find WORDS anywhere in it",
		Search{Words: []string{"WORDS"}, Session: Given(b.address), In: []string{"all"}})
	return list
}
