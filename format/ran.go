package format

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"clew/outline"
	"clew/outline/outcome"
	"clew/thread"
)

// OutcomeJSON is a call with what came of it.
type OutcomeJSON struct {
	Ref        int            `json:"ref"`
	Command    string         `json:"command"`
	Status     outcome.Status `json:"status"`
	Timestamp  *Time          `json:"timestamp,omitempty"`
	Subagent   string         `json:"subagent,omitempty"`
	ExitCode   int            `json:"exitCode,omitempty"`
	Hidden     bool           `json:"hidden,omitempty"`
	Harmless   bool           `json:"harmless,omitempty"`
	Cause      string         `json:"cause,omitempty"`
	EndRef     int            `json:"endRef,omitempty"`
	ResolvedAt int            `json:"resolvedAt,omitempty"`
	Checks     []checkJSON    `json:"checks,omitempty"`
	Commits    []commitJSON   `json:"commits,omitempty"`
}

type checkJSON struct {
	Kind   outcome.Kind `json:"kind"`
	Passed *bool        `json:"passed"`
}

type commitJSON struct {
	Hash    Nullable `json:"hash"`
	Branch  Nullable `json:"branch"`
	Subject string   `json:"subject"`
}

func (p *Printer) commitJSON(c outcome.Commit) commitJSON {
	return commitJSON{Nullable(c.Hash), Nullable(p.brief(c.Branch)), p.brief(c.Subject)}
}

// brief returns a text as short as the room asks.
func (p *Printer) brief(text string) string {
	switch p.Room {
	case Lean:
		return thread.OneLine(text, outcome.CauseLength)
	case Bare:
		return thread.OneLine(text, 2*leastRowText)
	}
	return text
}

func (p *Printer) outcomeJSON(c *outcome.Call) OutcomeJSON {
	out := OutcomeJSON{
		Ref: c.Ref, Command: p.brief(c.Command), Status: c.Status, Subagent: c.Subagent, ExitCode: c.ExitCode,
		Hidden: c.Hidden, Harmless: c.Harmless, Cause: p.brief(c.Cause), EndRef: c.EndRef, ResolvedAt: c.ResolvedAt,
	}
	if p.Room != Bare {
		out.Timestamp = new(Time(c.Time))
	}
	for _, check := range c.Checks {
		out.Checks = append(out.Checks, checkJSON{Kind: check.Kind})
		if check.Status != outcome.Unknown {
			out.Checks[len(out.Checks)-1].Passed = new(check.Status == outcome.Passed)
		}
	}
	for _, commit := range c.Commits {
		out.Commits = append(out.Commits, p.commitJSON(commit))
	}
	return out
}

// Ran is a page of a thread's commands. The page's refs are those of calls in the report.
type Ran struct {
	ThreadPage
	Report *outcome.Report
}

// PrintPage implements PagedResult.
func (r Ran) PrintPage(p *Printer, tokens int) (next string, err error) {
	if tokens == 0 {
		return "", r.print(r.Page)(p)
	}
	f := &fitting{printer: p, budget: tokens}
	keeping := func(n int) output { return r.print(r.Page.Keep(max(n, 1))) }
	n := f.most(len(r.Page.Refs), keeping(1), keeping)
	return r.next(r.Page.Keep(max(n, 1))), f.finish(keeping(n))
}

func (r *Ran) print(page outline.Page) output {
	return func(p *Printer) error {
		if p.Format == Text {
			r.printText(p, page)
			return nil
		}
		p.BeginList(p.pageJSON(&r.ThreadPage, page), "calls")
		for _, ref := range page.Refs {
			p.Item(p.outcomeJSON(r.Report.At(ref)))
		}
		p.EndList(nil, r.next(page))
		return nil
	}
}

func (r *Ran) printText(p *Printer, page outline.Page) {
	if len(page.Refs) == 0 {
		return
	}
	p.FrontMatter(p.ThreadFields(r.Session, r.Subagent))
	above, below := r.omissions(page)
	inCommands := strings.NewReplacer("earlier activity event", "earlier command", "later activity event", "later command")
	p.Print("\n" + inCommands.Replace(above))
	refWidth := len(strconv.Itoa(page.Refs[len(page.Refs)-1])) + 1
	for _, ref := range page.Refs {
		call := r.Report.At(ref)
		lead := Pad("#"+strconv.Itoa(ref), refWidth) + " " + Pad(statusWord(call), len("stopped")) + " "
		command := outline.ShortCommand(call.Command, r.Session.Project)
		if call.Subagent != "" {
			command = "@" + call.Subagent + " " + command
		}
		p.Print(p.marked(lead, command, callMarks(call)))
		indent := strings.Repeat(" ", len(lead)+2)
		if call.Cause != "" {
			p.Print(indent + Line(p.brief(call.Cause)) + "\n")
		}
		for _, commit := range call.Commits {
			p.Print(p.marked(indent, thread.JoinNonEmpty(" ", "commit", commit.Hash, commit.Subject), ""))
		}
	}
	p.Print(inCommands.Replace(below))
}

// marked returns one line in which only the text gives way to the width.
func (p *Printer) marked(lead, text, marks string) string {
	if marks != "" {
		marks = " [" + marks + "]"
	}
	text = p.brief(strings.ReplaceAll(text, "\n", " ↵ "))
	return lead + Squeeze(text, max(p.Width-Width(lead+marks), 2*leastRowText)) + marks + "\n"
}

func statusWord(c *outcome.Call) string {
	if c.Harmless {
		return "missed"
	}
	return string(c.Status)
}

func callMarks(c *outcome.Call) string {
	var marks []string
	for _, check := range c.Checks {
		if len(c.Checks) == 1 && check.Status == c.Status {
			marks = append(marks, string(check.Kind))
		} else {
			marks = append(marks, string(check.Kind)+" "+string(check.Status))
		}
	}
	if c.Hidden || c.ExitCode != 0 && !c.Harmless {
		marks = append(marks, fmt.Sprintf("exit %d", c.ExitCode))
	}
	if c.EndRef != 0 {
		marks = append(marks, fmt.Sprintf("ended at #%d", c.EndRef))
	}
	if c.Status == outcome.Failed && !c.Harmless {
		resolved := ""
		if c.ResolvedAt != 0 {
			resolved = fmt.Sprintf("fixed at #%d", c.ResolvedAt)
		}
		marks = append(marks, cmp.Or(resolved, "open"))
	}
	return strings.Join(marks, ", ")
}
