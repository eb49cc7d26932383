package format

import (
	"cmp"
	"fmt"
	"strings"

	"clew/outline/outcome"
	"clew/outline/recall"
	"clew/thread"
)

// placeJSON is an event in one of many sessions. The smallest budgets keep only its address.
type placeJSON struct {
	Address   string       `json:"address"`
	Timestamp *Time        `json:"timestamp,omitempty"`
	Session   *SessionJSON `json:"session,omitempty"`
}

func (p *Printer) placeJSON(place *recall.Place) placeJSON {
	if p.Room == Bare {
		return placeJSON{Address: place.Address.String()}
	}
	return placeJSON{place.Address.String(), new(Time(place.Time)), new(p.SessionJSON(place.Session))}
}

// placeHeading names a session with its project, since the answer may be from any.
func (p *Printer) placeHeading(s *thread.Session) string {
	return p.marked(s.HexID+columnGap, thread.JoinNonEmpty(" · ", s.Source, thread.Base(s.Project), s.Title), "")
}

func refAddress(place *recall.Place, ref int) string {
	address := place.Address
	address.Ref = ref
	return address.String()
}

type usageJSON struct {
	Command string         `json:"command"`
	Status  outcome.Status `json:"status"`
	Runs    int            `json:"runs"`
	Passes  int            `json:"passes"`
	placeJSON
}

// Usages returns the listing of the ways in which a command was run.
func Usages(usages []recall.Usage) Listing[recall.Usage] {
	addressWidth, passesWidth := 0, 0
	passes := func(u *recall.Usage) string { return fmt.Sprintf("passed %d/%d", u.Passes, u.Runs) }
	for i := range usages {
		addressWidth = max(addressWidth, Width(Line(usages[i].Address.String())))
		passesWidth = max(passesWidth, len(passes(&usages[i])))
	}
	return Listing[recall.Usage]{
		Name: "commands", Items: usages,
		JSON: func(p *Printer, u *recall.Usage) any {
			return usageJSON{p.brief(u.Command), u.Status, u.Runs, u.Passes, p.placeJSON(&u.Place)}
		},
		Text: func(p *Printer, u, _ *recall.Usage) string {
			const longest = 3 * DefaultWidth // a command is there to be copied, so the terminal's width does not cut it
			command := Squeeze(p.brief(strings.ReplaceAll(u.Command, "\n", " ↵ ")), longest)
			address, date := Pad(Line(u.Address.String()), addressWidth), cmp.Or(p.Date(u.Time), missing)
			return strings.Join([]string{address, date, Pad(passes(u), passesWidth), command}, columnGap) + "\n"
		},
	}
}

type madeCommitJSON struct {
	commitJSON
	Request *promptJSON `json:"request"`
	placeJSON
}

// Commits returns the listing of the commits that sessions made.
func Commits(commits []recall.Commit) Listing[recall.Commit] {
	return Listing[recall.Commit]{Name: "commits", Items: commits, JSON: (*Printer).madeCommitJSON, Text: (*Printer).commitText}
}

func (p *Printer) madeCommitJSON(c *recall.Commit) any {
	out := madeCommitJSON{commitJSON: p.commitJSON(c.Commit), placeJSON: p.placeJSON(&c.Place)}
	if c.RequestRef != 0 {
		out.Request = &promptJSON{c.RequestRef, refAddress(&c.Place, c.RequestRef), p.brief(c.Request)}
	}
	return out
}

// commitText gives a commit its session and its request, unless the one above has the same.
func (p *Printer) commitText(c, above *recall.Commit) (text string) {
	switch {
	case above == nil:
		text = p.placeHeading(c.Session)
	case above.Owner != c.Owner:
		text = "\n" + p.placeHeading(c.Session)
	}
	request := refAddress(&c.Place, c.RequestRef)
	if c.RequestRef != 0 && (above == nil || request != refAddress(&above.Place, above.RequestRef)) {
		text += p.marked("  "+Line(request)+columnGap+"asked: ", c.Request, "")
	}
	lead := thread.JoinNonEmpty(columnGap, Line(c.Address.String()), p.Minute(c.Time), cmp.Or(c.Hash, "(no hash shown)"))
	return text + p.marked("  "+lead+" ", c.Subject, Squeeze(c.Branch, longestLabel))
}
