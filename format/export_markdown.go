package format

import (
	"iter"
	"strings"

	"clew/outline"
	"clew/thread"
)

func (p *Printer) exportMarkdown(s *thread.Session, chapters iter.Seq[Chapter]) {
	p.Printf("# %s\n\n", p.inertLine(s.Title))
	for _, fact := range facts(s) {
		p.Printf("- %s: %s\n", fact[0], p.inertLine(fact[1]))
	}
	for chapter := range chapters {
		if agent := chapter.Subagent; agent != nil {
			p.Printf("\n# Subagent %s: %s\n", p.inertLine(agent.ID), p.inertLine(subagentHeading(agent)))
		}
		for event := range chapter.Events {
			p.markdownEvent(event, p.Dirs(s))
		}
	}
}

func (p *Printer) markdownEvent(e *thread.Event, dirs outline.Dirs) {
	row := outline.RowOf(e, dirs)
	p.Printf("\n## #%d %s", e.Ref, p.inertLine(rowLabel(row)))
	if !e.Time.IsZero() {
		p.Print(" · " + Minute(e.Time))
	}
	p.Print("\n\n")
	if e.Tool == nil {
		row.Preview = ""
	}
	summary := strings.TrimSpace(RowText(row, 2*DefaultWidth))
	if e.Tool == nil {
		if summary != "" {
			p.Print(codeSpan(summary) + "\n\n")
		}
		p.markdownText(Clean(e.Text))
		return
	}
	p.Print(codeSpan(summary) + "\n")
	for _, part := range panels(e, dirs) {
		p.Print("\n" + p.inertLine(part.title) + ":\n\n")
		p.fenced(part.text, part.language)
	}
}
