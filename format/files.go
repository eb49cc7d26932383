package format

import (
	"fmt"
	"strings"

	"clew/outline"
	"clew/outline/history"
	"clew/thread"
)

type operationJSON struct {
	Path        string    `json:"path"`
	Op          thread.Op `json:"op"`
	Ref         int       `json:"ref"`
	Subagent    string    `json:"subagent,omitempty"`
	Address     string    `json:"address"`
	Time        Time      `json:"time"`
	Tool        string    `json:"tool"`
	MovedTo     string    `json:"movedTo,omitempty"`
	FromLine    int       `json:"fromLine,omitempty"`
	Lines       int       `json:"lines,omitempty"`
	Abandoned   bool      `json:"abandoned,omitempty"`
	Unconfirmed bool      `json:"unconfirmed,omitempty"`
}

func operationAsJSON(op history.Operation) operationJSON {
	return operationJSON{
		Path: op.Path, Op: op.Op, Ref: op.Address.Ref, Subagent: op.Address.Subagent, Address: op.Address.String(),
		Time: Time(op.Time),
		Tool: op.Tool, MovedTo: op.MovedTo, FromLine: max(op.FromLine, 0), Lines: max(op.Lines, 0),
		Abandoned: op.Abandoned, Unconfirmed: op.Unconfirmed,
	}
}

// Files is the operations of a session, or of one subagent.
type Files struct {
	Session  *thread.Session
	Subagent *thread.Subagent
	Ops      []history.Operation
}

// Print implements Result.
func (f Files) Print(p *Printer) {
	if p.Format != Text {
		printList(p, p.ThreadJSON(f.Session, f.Subagent), "files", f.Ops, operationAsJSON)
		return
	}
	if len(f.Ops) == 0 {
		return
	}
	p.FrontMatter(p.ThreadFields(f.Session, f.Subagent))
	rows := make([][]string, len(f.Ops))
	for i, op := range f.Ops {
		rows[i] = []string{localAddress(op.Address), string(op.Op), operationText(op, p.Dirs(f.Session))}
	}
	p.columns("", rows)
}

// localAddress returns what follows the session in an address.
func localAddress(address thread.Address) string {
	address.Session = ""
	return address.String()
}

// operationText returns an operation's file, and what else there is to know of it.
func operationText(op history.Operation, dirs outline.Dirs) string {
	text := dirs.Short(op.Path)
	switch from := max(op.FromLine, 1); {
	case op.MovedTo != "":
		text += " → " + dirs.Short(op.MovedTo)
	case op.Lines > 0:
		text += fmt.Sprintf(":%d-%d", from, from+op.Lines-1)
	case from > 1:
		text += fmt.Sprintf(":%d-", from)
	}
	return text + operationMarks(op)
}

func operationMarks(op history.Operation) (text string) {
	if op.Abandoned {
		text += " [rewound]"
	}
	if op.Unconfirmed {
		text += " [no result]"
	}
	return text
}

// columns prints rows of untrusted cells, aligned and never cut: addresses and paths are there to
// be copied. A column that is empty throughout is left out.
func (p *Printer) columns(indent string, rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = Line(row[i])
			widths[i] = max(widths[i], Width(row[i]))
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			if widths[i] > 0 {
				line += Pad(cell, widths[i]) + columnGap
			}
		}
		p.Print(strings.TrimRight(line, " ") + "\n")
	}
}
