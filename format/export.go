package format

import (
	"iter"
	"strings"

	"clew/outline"
	"clew/thread"
	"clew/thread/patch"
)

// The formats of pages.
const (
	Markdown Format = "markdown"
	HTML     Format = "html"
)

// A Chapter is one thread of an export: the session's own, or a subagent's.
type Chapter struct {
	Subagent *thread.Subagent // nil for the main thread
	Events   iter.Seq[*thread.Event]
}

// An Export is a whole session.
type Export struct {
	Session  *thread.Session
	Chapters iter.Seq[Chapter] // its main thread first
}

// Print implements Result.
func (e Export) Print(p *Printer) {
	switch p.Format {
	case HTML:
		p.exportHTML(e.Session, e.Chapters)
	case JSON:
		p.exportJSON(e.Session, e.Chapters)
	case NDJSON:
		p.exportLines(e.Session, e.Chapters)
	default:
		p.exportMarkdown(e.Session, e.Chapters)
	}
}

// exportedEvent is an event that says whose it is, so that it stands alone in a table.
type exportedEvent struct {
	HexID     string   `json:"hexId"`
	SessionID string   `json:"sessionId"`
	Source    string   `json:"source"`
	Project   Nullable `json:"project"`
	Thread    Nullable `json:"thread"` // the subagent's id, or null for the main thread
	EventJSON
}

func (p *Printer) exportLines(s *thread.Session, chapters iter.Seq[Chapter]) {
	for chapter := range chapters {
		owner := exportedEvent{HexID: s.HexID, SessionID: s.ID, Source: s.Source, Project: Nullable(s.Project)}
		if chapter.Subagent != nil {
			owner.Thread = Nullable(chapter.Subagent.ID)
		}
		for event := range chapter.Events {
			line := owner
			line.EventJSON = p.EventJSON(Shown{Event: event, Dirs: p.Dirs(s)})
			p.eventItem(line, &line.EventJSON)
		}
	}
}

// exportJSON streams the main thread's events, and then a list of the subagents with theirs.
func (p *Printer) exportJSON(s *thread.Session, chapters iter.Seq[Chapter]) {
	p.BeginList(ofSession{p.SessionJSON(s)}, "events")
	for chapter := range chapters {
		if chapter.Subagent != nil {
			p.subagentItem(s, chapter)
			continue
		}
		for event := range chapter.Events {
			item := p.EventJSON(Shown{Event: event, Dirs: p.Dirs(s)})
			p.eventItem(item, &item)
		}
		p.closeList()
		p.openList("subagents")
	}
	p.EndList(nil, "")
}

func (p *Printer) subagentItem(s *thread.Session, chapter Chapter) {
	p.beginItem()
	p.Print("{" + p.newline(3) + p.key("subagent") + p.encodeAt(p.ThreadJSON(s, chapter.Subagent).Subagent, 3))
	p.Print("," + p.newline(3) + p.key("events") + "[")
	separator, end := "", ""
	for event := range chapter.Events {
		item := p.EventJSON(Shown{Event: event, Dirs: p.Dirs(s)})
		p.Print(separator + p.newline(4))
		p.printWithEvent(item, &item, 4)
		separator, end = ",", p.newline(3)
	}
	p.Print(end + "]" + p.newline(2) + "}")
}

// facts returns what heads an exported page.
func facts(s *thread.Session) (known [][2]string) {
	for _, fact := range [][2]string{
		{"Session", s.HexID}, {"Agent", s.Source}, {"Model", s.Model}, {"Directory", s.Project}, {"Branch", s.Branch},
		{"Started (UTC)", Minute(s.Created)}, {"Last activity (UTC)", Minute(s.LastActivity)},
	} {
		if fact[1] != "" {
			known = append(known, [2]string{fact[0], Line(fact[1])})
		}
	}
	return known
}

func subagentHeading(agent *thread.Subagent) string {
	return Squeeze(agent.Label(), tableTitleLength)
}

// A panel is one part of an exported call.
type panel struct {
	title, language, text string
}

// panels returns what a page shows of a call: its changes as diffs, or else its input, and its result.
func panels(e *thread.Event, dirs outline.Dirs) (all []panel) {
	tool := e.Tool
	for _, op := range tool.Files {
		if lines := patch.Lines(op); len(lines) > 0 {
			all = append(all, panel{Line(dirs.Short(op.Path)), "diff", Clean(strings.Join(lines, "\n"))})
		}
	}
	switch {
	case tool.Command != "":
		all = append(all, panel{"Command", "sh", Clean(tool.Command)})
	case len(all) == 0:
		all = append(all, panel{"Input", "json", Clean(thread.InputText(tool.Input))})
	}
	if tool.Result != nil && tool.Result.Text != "" {
		all = append(all, panel{"Result", "text", Clean(tool.Result.Text)})
	}
	return all
}
