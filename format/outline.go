package format

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"clew/outline"
	"clew/outline/outcome"
	"clew/thread"
)

const (
	longestLabel = 32
	// leastRowText is what a row shows of its text even if that overruns a narrow terminal.
	leastRowText = 20
)

// RowJSON is an outline row.
type RowJSON struct {
	Ref        int            `json:"ref"`
	Kind       string         `json:"kind"`
	Label      string         `json:"label"`
	Timestamp  Time           `json:"timestamp"`
	Preview    string         `json:"preview"`
	Error      *bool          `json:"error,omitempty"`
	ExitCode   int            `json:"exitCode,omitempty"`
	Denied     bool           `json:"denied,omitempty"`
	Outcome    string         `json:"outcome,omitempty"`
	DurationMs int64          `json:"duration,omitempty"`
	Subagent   string         `json:"subagent,omitempty"`
	Workflow   string         `json:"workflow,omitempty"`
	Abandoned  bool           `json:"abandoned,omitempty"`
	SideBranch bool           `json:"sideBranch,omitempty"`
	Gap        bool           `json:"gap,omitempty"`
	Hidden     bool           `json:"hidden,omitempty"`
	Status     outcome.Status `json:"status,omitempty"`
	EndRef     int            `json:"endRef,omitempty"`
	PartOf     int            `json:"partOf,omitempty"`
}

// RowJSON returns the JSON form of a row.
func (p *Printer) RowJSON(row outline.Row) RowJSON {
	if p.Room == Bare {
		row.Label = thread.OneLine(row.Label, longestLabel)
		row.Preview = thread.OneLine(row.Preview, leastRowText)
		row.Outcome = thread.OneLine(row.Outcome, leastRowText)
	}
	out := RowJSON{
		Ref: row.Ref, Kind: row.Kind.String(), Label: row.Label, Timestamp: Time(row.Time), Preview: row.Preview,
		ExitCode: row.ExitCode, Denied: row.Denied, Outcome: cmp.Or(row.Outcome, strings.Trim(row.Mark, "[]→")), DurationMs: row.Took.Milliseconds(),
		Subagent: row.Subagent, Workflow: row.Workflow, Abandoned: row.Abandoned, SideBranch: row.SideBranch, Gap: row.Gap,
		Hidden: row.Hidden, PartOf: row.PartOf,
	}
	if row.Job != nil {
		out.Status, out.EndRef = row.Job.Status, row.Job.EndRef
	}
	if row.Kind == thread.ToolCall {
		out.Error = &row.Failed
	}
	return out
}

type bearingJSON struct {
	Name string `json:"name"`
	Ref  int    `json:"ref"`
	Text string `json:"text"`
}

type outlineJSON struct {
	pageJSON
	ContextLines []bearingJSON `json:"bearings,omitempty"`
}

// An Outline is a page with one row for each event.
type Outline struct {
	ThreadPage
	// Rows returns the rows and the bearings of the page, or of a part of it. again says that other
	// parts will be tried against a budget.
	Rows  func(page outline.Page, again bool) ([]outline.Row, []outline.ContextLine, error)
	Times bool
}

// PrintPage implements PagedResult.
func (o Outline) PrintPage(p *Printer, tokens int) (next string, err error) {
	if tokens == 0 {
		return "", o.print(o.Page, false)(p)
	}
	f := &fitting{printer: p, budget: tokens}
	keeping := func(n int) output { return o.print(o.Page.Keep(max(n, 1)), true) }
	n := f.most(len(o.Page.Refs), keeping(1), keeping)
	return o.next(o.Page.Keep(max(n, 1))), f.finish(keeping(n))
}

func (o *Outline) print(page outline.Page, again bool) output {
	return func(p *Printer) error {
		rows, bearings, err := o.Rows(page, again)
		if err != nil {
			return err
		}
		if p.Room == Bare {
			bearings = nil
		}
		if p.Format == Text {
			o.printText(p, page, rows, bearings)
			return nil
		}
		head := outlineJSON{pageJSON: p.pageJSON(&o.ThreadPage, page)}
		for _, b := range bearings {
			head.ContextLines = append(head.ContextLines, bearingJSON{b.Name, b.Ref, p.shortened(b.Text)})
		}
		p.BeginList(head, "events")
		for _, row := range rows {
			p.Item(p.RowJSON(row))
		}
		p.EndList(nil, o.next(page))
		return nil
	}
}

func (o *Outline) printText(p *Printer, page outline.Page, rows []outline.Row, bearings []outline.ContextLine) {
	fields := p.ThreadFields(o.Session, o.Subagent)
	for _, b := range bearings {
		fields = append(fields, Field{b.Name, fmt.Sprintf("#%d %s", b.Ref, p.shortened(b.Text))})
	}
	p.FrontMatter(fields)
	above, below := o.omissions(page)
	p.Print("\n" + above)
	p.rows(outline.Fold(rows), o.Times)
	p.Print(below)
}

// NewRows are those that have arrived after an Outline was printed.
type NewRows struct {
	Rows  []outline.Row
	Times bool
}

// Print implements Result.
func (n NewRows) Print(p *Printer) {
	if p.Format == Text {
		p.rows(n.Rows, n.Times)
		return
	}
	for _, row := range n.Rows {
		p.Item(p.RowJSON(row))
	}
}

// rows prints outline rows as text, in columns.
func (p *Printer) rows(rows []outline.Row, times bool) {
	refWidth, labelWidth, width := 0, 0, p.Width
	for _, row := range rows {
		refWidth, labelWidth = len(strconv.Itoa(row.Ref))+1, max(labelWidth, Width(rowLabel(row)))
	}
	if p.Room == Bare {
		width = min(width, 70)
	}
	for _, row := range rows {
		lead := Pad("#"+strconv.Itoa(row.Ref), refWidth) + " "
		if times {
			lead += Pad(cmp.Or(p.local(row.Time, time.DateTime), missing), len(time.DateTime)) + " " + fmt.Sprintf("%6s ", took(row.Took))
		}
		lead += Pad(rowLabel(row), labelWidth) + " "
		p.Print(strings.TrimRight(lead+RowText(row, width-Width(lead)), " ") + "\n")
	}
}

func took(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < 10*time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return Duration(d)
}

func rowLabel(row outline.Row) string { return Squeeze(thread.ShortToolName(row.Label), longestLabel) }

// RowText returns what follows a row's label, in about the given width. Links and marks are never
// cut; the preview and the outcome share what they leave.
func RowText(row outline.Row, width int) string {
	var lead, mark string
	if row.Gap {
		lead += "[after a gap] "
	}
	if row.Abandoned {
		lead += "[abandoned] "
	}
	if row.SideBranch {
		lead += "[side branch] "
	}
	if link := cmp.Or(row.Subagent, row.Workflow); link != "" {
		lead += "@" + Squeeze(link, tableTitleLength) + " "
	}
	preview, outcome := Line(row.Preview), Line(row.Outcome)
	if row.PartOf != 0 {
		lead += fmt.Sprintf("[of #%d] ", row.PartOf)
	}
	if row.Job != nil {
		row.Mark, row.ExitCode = jobMark(row.Job), row.Job.ExitCode
	}
	if row.Mark != "" {
		mark = " " + row.Mark
	}
	if outcome != "" && row.ExitCode != 0 {
		mark += ":"
	}
	room := max(width-Width(lead+mark), leastRowText)
	if outcome == "" {
		return lead + Cut(preview, room) + mark
	}
	preview = Cut(preview, max(room*2/5, room-1-Width(outcome)))
	return lead + preview + mark + " " + Cut(outcome, room-1-Width(preview))
}

// jobMark says how a command that outlived its result ended, and where.
func jobMark(job *outcome.Call) string {
	switch {
	case job.EndRef == 0 && len(job.Parts) > 0:
		return fmt.Sprintf("[background, last polled at #%d]", job.Parts[len(job.Parts)-1])
	case job.EndRef == 0:
		return "[background]"
	case job.Status == outcome.Failed:
		return fmt.Sprintf("[failed at #%d] exit %d", job.EndRef, job.ExitCode)
	}
	return fmt.Sprintf("[%s at #%d]", job.Status, job.EndRef)
}
