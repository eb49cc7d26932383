package format

import (
	"slices"

	"clew/outline/recap"
	"clew/thread"
)

// A Recap is a brief on one thread, to carry on from.
type Recap struct {
	Session  *thread.Session
	Subagent *thread.Subagent // nil for the main thread
	LastRef  int
	Preface  string // safe text before the Markdown
	Now      recap.Now
	Sections []recap.Section
	More     []Suggestion
}

// A Suggestion is a request that fetches more of a thread, as its reader spells it.
type Suggestion struct {
	Command string `json:"command"`
	Purpose string `json:"purpose,omitempty"`
}

// Print implements Result.
func (r Recap) Print(p *Printer) {
	if p.Format.IsJSON() {
		r.printJSON(p)
	} else {
		r.printMarkdown(p)
	}
}

// RecapItem returns an item as it is printed.
func (p *Printer) RecapItem(item recap.Item) string {
	if p.Format.IsJSON() {
		return p.encodeAt(itemJSON(item), 4)
	}
	return p.itemMarkdown(item)
}

type recapItemJSON struct {
	Ref       int    `json:"ref"`
	Label     string `json:"label,omitempty"`
	Text      string `json:"text,omitempty"`
	Outcome   string `json:"outcome,omitempty"`
	Times     int    `json:"times,omitempty"`
	Earlier   []int  `json:"earlier,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	Fixed     bool   `json:"fixed,omitempty"`
}

// mostRefs is how many refs are listed before only their number and range are given.
const mostRefs = 6

func itemJSON(item recap.Item) recapItemJSON {
	out := recapItemJSON{Ref: item.Ref, Label: item.Label, Text: item.Text, Outcome: item.Outcome, Truncated: item.Cut, Fixed: item.Fixed}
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

func (r Recap) printJSON(p *Printer) {
	shown, omitted := p.withItems(r.Sections)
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
		Now      recap.Now          `json:"now,omitzero"`
		Sections []recapSectionJSON `json:"sections"`
		Omitted  *omittedJSON       `json:"omitted,omitempty"`
		More     []Suggestion       `json:"more"`
	}{p.ThreadJSON(r.Session, r.Subagent), recap.Notice, r.Now, list, omittedOf(omitted), r.More}, "")
}
