package format

import (
	"fmt"
	"strings"

	"clew/outline/worklog"
	"clew/thread"
)

// Log returns the work of sessions by day, as a listing.
func Log(entries []worklog.Entry, zone string, next func(n int) string) PagedResult {
	fields := struct {
		Zone string `json:"zone"`
	}{zone}
	return Listing[worklog.Entry]{Name: "entries", Fields: fields, Items: entries, Text: logText, JSON: logJSON, Next: next}
}

// logSizes returns how long an entry's texts are, and how many of its commits and open matters it lists.
func (p *Printer) logSizes() (length, most int) {
	switch p.Room {
	case Ample:
		return 2 * DefaultWidth, 1 << 30
	case Lean:
		return DefaultWidth / 2, 3
	}
	return DefaultWidth / 4, 0
}

func logText(p *Printer, e, above *worklog.Entry) string {
	var text strings.Builder
	if above != nil {
		text.WriteString("\n")
	}
	if above == nil || above.Day != e.Day {
		text.WriteString(e.Day + "\n")
	}
	length, most := p.logSizes()
	length = min(length, max(p.Width-len("    #1000 result  "), readableWidth))
	heading := thread.JoinNonEmpty(columnGap, e.Session.HexID, Line(e.Session.Source), Line(thread.Base(e.Session.Project)))
	if e.Prompts > 1 {
		heading += columnGap + thread.Plural(e.Prompts, "prompt")
	}
	text.WriteString("  " + heading + "\n")
	row := func(address thread.Address, label, said string) {
		fmt.Fprintf(&text, "    %-5s %-7s %s\n", Line(localAddress(address)), label, Squeeze(said, length))
	}
	result := e.Result
	for i, request := range e.Requests {
		if result != nil && result.Address.Ref < request.Address.Ref {
			row(result.Address, "result", result.Text) // it is no answer to this one
			result = nil
		}
		switch {
		case e.Prompts == 0:
			row(request.Address, "on", request.Text)
		case i == 0:
			row(request.Address, "asked", request.Text)
		default:
			row(request.Address, "then", request.Text)
		}
	}
	if result != nil {
		row(result.Address, "result", result.Text)
	}
	for _, commit := range e.Commits[:min(len(e.Commits), most)] {
		row(commit.Address, "commit", thread.JoinNonEmpty(" ", commit.Hash, commit.Subject))
	}
	for _, open := range e.Open[:min(len(e.Open), most)] {
		row(open.Address, "open", open.Text)
	}
	if commits, open := max(len(e.Commits)-most, 0), max(len(e.Open)-most, 0); commits+open > 0 {
		fmt.Fprintf(&text, "    … no room for %s and %s\n", thread.Plural(commits, "commit"), thread.Plural(open, "open matter"))
	}
	return text.String()
}

type logLineJSON struct {
	Address string `json:"address"`
	Text    string `json:"text"`
}

type logCommitJSON struct {
	Address string `json:"address"`
	Hash    string `json:"hash"`
	Branch  string `json:"branch"`
	Subject string `json:"subject"`
}

type logEntryJSON struct {
	Day       string          `json:"day"`
	Session   SessionJSON     `json:"session"`
	Prompts   int             `json:"prompts"`
	Requests  []logLineJSON   `json:"requests"`
	Result    *logLineJSON    `json:"result"`
	Commits   []logCommitJSON `json:"commits"`
	Open      []logLineJSON   `json:"open"`
	Truncated bool            `json:"truncated,omitempty"`
}

func logJSON(p *Printer, e *worklog.Entry) any {
	length, most := p.logSizes()
	lines := func(all []worklog.Line, most int) []logLineJSON {
		list := []logLineJSON{}
		for _, line := range all[:min(len(all), most)] {
			list = append(list, logLineJSON{line.Address.String(), thread.OneLine(line.Text, length)})
		}
		return list
	}
	out := logEntryJSON{
		Day: e.Day, Session: p.SessionJSON(e.Session), Prompts: e.Prompts, Commits: []logCommitJSON{},
		Requests: lines(e.Requests, max(most, 1)), Open: lines(e.Open, most), Truncated: max(len(e.Commits), len(e.Open)) > most,
	}
	if e.Result != nil && most > 0 {
		out.Result = &lines([]worklog.Line{*e.Result}, 1)[0]
	}
	for _, c := range e.Commits[:min(len(e.Commits), most)] {
		out.Commits = append(out.Commits, logCommitJSON{c.Address.String(), c.Hash, c.Branch, thread.OneLine(c.Subject, length)})
	}
	return out
}
