package format

import (
	"fmt"
	"strconv"
	"strings"

	"clew/outline/outcome"
	"clew/outline/recall"
	"clew/thread"
)

// Fixes returns the listing of the earlier episodes of a failure. message is the line that was looked for,
// and similar says that the episodes may differ from it in a name.
func Fixes(message string, similar bool, episodes []recall.Episode) Listing[recall.Episode] {
	return Listing[recall.Episode]{
		Name: "failures", Fields: fixesJSON{message, similar}, Items: episodes, JSON: (*Printer).episodeJSON,
		Text: func(p *Printer, e, above *recall.Episode) string {
			text := p.Render(func(p *Printer) { p.episode(p.fitted(*e)) })
			if above != nil {
				return "\n" + text
			}
			if similar {
				return "This very error was never fixed. These may differ from it in a name:\n\n" + text
			}
			return text
		},
	}
}

type fixesJSON struct {
	Message string `json:"message"`
	Similar bool   `json:"similar,omitempty"`
}

type episodeJSON struct {
	Verdict  recall.Verdict `json:"verdict"`
	Command  Nullable       `json:"command"`
	Message  string         `json:"message"`
	Times    int            `json:"times"`
	FirstRef int            `json:"firstRef"`
	Steps    []stepJSON     `json:"steps"`
	Omitted  int            `json:"omitted,omitempty"`
	Pass     *stepJSON      `json:"pass,omitempty"`
	placeJSON
}

type stepJSON struct {
	Ref    int            `json:"ref"`
	Action string         `json:"action"`
	Text   string         `json:"text"`
	Status outcome.Status `json:"status,omitempty"`
	Cause  string         `json:"cause,omitempty"`
	Diff   []string       `json:"diff,omitempty"`
}

// fitted returns an episode with as many of its steps as the room allows.
func (p *Printer) fitted(e recall.Episode) recall.Episode {
	if p.Room == Ample {
		return e
	}
	most := len(e.Steps)
	if p.Room == Bare {
		most = min(most, 2)
		if p.Format != Text {
			most = 0
		}
	}
	e.Omitted += len(e.Steps) - most
	e.Steps = append([]recall.Step(nil), e.Steps[:most]...)
	for i := range e.Steps {
		e.Steps[i].Cause, e.Steps[i].Diff = "", nil
	}
	return e
}

func (p *Printer) episodeJSON(whole *recall.Episode) any {
	e := p.fitted(*whole)
	view := func(s recall.Step) stepJSON {
		return stepJSON{s.Ref, s.Action.String(), p.brief(s.Text), s.Status, p.brief(s.Cause), s.Diff}
	}
	out := episodeJSON{
		Verdict: e.Verdict, Command: Nullable(p.brief(e.Command)), Message: p.brief(e.Error), Times: e.Times, FirstRef: e.First,
		Steps: []stepJSON{}, Omitted: e.Omitted, placeJSON: p.placeJSON(&e.Place),
	}
	for _, step := range e.Steps {
		out.Steps = append(out.Steps, view(step))
	}
	if e.Pass != nil {
		out.Pass = new(view(*e.Pass))
	}
	return out
}

func (p *Printer) episode(e recall.Episode) {
	const stepIndent = "    "
	p.Print(p.placeHeading(e.Session))
	lead, times := "  "+thread.JoinNonEmpty(columnGap, Line(e.Address.String()), p.Minute(e.Time))+columnGap, ""
	if e.Times > 1 {
		times = fmt.Sprintf("%d times from #%d", e.Times, e.First)
	}
	if e.Command == "" {
		p.Print(p.marked(lead, "reported by the user", times))
	} else {
		p.Print(p.marked(lead+"failed: ", e.Command, times))
	}
	p.Print(stepIndent + Line(p.brief(e.Error)) + "\n")
	for i := 0; i <= len(e.Steps); i++ {
		if e.Omitted > 0 && i == min(recall.FirstSteps, len(e.Steps)) {
			p.Print(stepIndent + "… " + thread.Plural(e.Omitted, "more step") + "\n")
		}
		if i < len(e.Steps) {
			p.step(stepIndent, e.Steps[i])
		}
	}
	switch {
	case e.Pass != nil:
		p.Print(p.marked(stepIndent+stepLead(e.Pass.Ref, "fixed"), e.Pass.Text, ""))
	case e.Verdict == recall.Open:
		p.Print(stepIndent + "Never fixed in this session.\n")
	case len(e.Steps)+e.Omitted == 0:
		p.Print(stepIndent + "No edit or command followed; the reply may tell more.\n")
	default:
		p.Print(stepIndent + "This work followed. No command shows the error, so the fix is not confirmed.\n")
	}
}

func stepLead(ref int, word string) string {
	return "#" + strconv.Itoa(ref) + " " + Pad(word, len("failed")) + " "
}

func (p *Printer) step(indent string, s recall.Step) {
	word := s.Action.String()
	if s.Status == outcome.Failed {
		word = string(s.Status)
	} else if s.Action == thread.Shell {
		word = "ran"
	}
	lead := indent + stepLead(s.Ref, word)
	p.Print(p.marked(lead, s.Text, ""))
	if s.Cause != "" {
		p.Print(p.marked(strings.Repeat(" ", len(lead)), s.Cause, ""))
	}
	for _, line := range s.Diff {
		p.Print(p.marked(strings.Repeat(" ", len(lead)), line, ""))
	}
}
