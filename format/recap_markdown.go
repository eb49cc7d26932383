package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clew/outline/recap"
	"clew/thread"
)

var sectionTitles = map[string]string{
	recap.Words:    "The user's words",
	recap.Opening:  "Where the task is written, and first calls",
	recap.Summary:  "Latest recorded summary",
	recap.Plan:     "Latest plan",
	recap.Files:    "Files changed",
	recap.Failures: "Commands that failed",
	recap.Refusals: "Calls that were refused",
	recap.Pending:  "Background work with no report yet",
	recap.Steps:    "Last steps",
	recap.Replies:  "Last replies",
}

func (r Recap) printMarkdown(p *Printer) {
	p.Print(r.Preface)
	r.printHeading(p)
	p.Print(p.RecapNow(r.Now))
	shown, omitted := p.withItems(r.Sections)
	for _, s := range shown {
		p.Print("\n## " + sectionTitles[s.Name] + "\n")
		for _, item := range s.Items {
			p.Print(p.itemMarkdown(item))
		}
		if len(s.Omitted) > 0 {
			p.Printf("- Left out: %s\n", refList(s.Omitted))
		}
		if s.UnreadBefore > 0 {
			p.Printf("- Calls before #%d were not examined for this section.\n", s.UnreadBefore)
		}
	}
	p.Print("\n## More\n")
	if len(omitted) > 0 {
		p.Printf("- Left out: %s\n", refList(omitted))
	}
	for _, s := range r.More {
		p.Print(strings.TrimRight("- "+codeSpan(s.Command)+" "+s.Purpose, " ") + "\n")
	}
}

func (r Recap) printHeading(p *Printer) {
	s := r.Session
	if p.Room == Bare {
		p.Print("# Recap\n" + recap.Notice + "\n")
		return
	}
	title := s.Title
	if recap.IsHandoffTitle(title) {
		title = "(begun by a handoff)"
	}
	p.Printf("# Recap of %s: %s\n%s\n\n", s.HexID, p.inline(Squeeze(title, tableTitleLength)), recap.Notice)
	fact := func(name, value string) {
		if value != "" {
			p.Print("- " + name + ": " + p.inline(Squeeze(value, 4*DefaultWidth)) + "\n")
		}
	}
	if r.Subagent != nil {
		fact("Subagent", "@"+r.Subagent.ID+" "+p.shortened(r.Subagent.Description))
	}
	fact("Directory", s.Project)
	fact("Branch", s.Branch)
	span := strings.TrimPrefix(Minute(s.Created)+" to "+Minute(s.LastActivity), " to ")
	fact("Time", fmt.Sprintf("%s UTC, in %s, up to event #%d", span, s.Source, r.LastRef))
}

// inline returns recorded text for the middle of a line. As Markdown, which is made to be rendered,
// nothing in it can become markup. As text, which an agent reads, it keeps its characters.
func (p *Printer) inline(text string) string {
	if p.Format != Markdown {
		return Line(text)
	}
	var escaped strings.Builder
	for _, r := range Line(text) {
		switch {
		case r == '<': // a bare address before it would take a backslash for its own
			escaped.WriteString("&lt;")
		case strings.ContainsRune("\\`*_[]>&~|", r):
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// itemMarkdown puts a text of one line on the item's own, and fences a longer one, so that no
// recorded line can pass for a part of the recap.
func (p *Printer) itemMarkdown(item recap.Item) string {
	parts, text, block := []string{"- #" + strconv.Itoa(item.Ref), p.inline(item.Label)}, Clean(item.Text), ""
	switch {
	case strings.Contains(text, "\n"):
		fence := strings.Repeat("`", max(longestBackticks(text)+1, 3))
		block = fence + "\n" + text + "\n" + fence + "\n"
	case text != "" && item.Label != "":
		parts = append(parts, "→", p.inline(text))
	case text != "" && item.Outcome != "":
		parts = append(parts, codeSpan(text))
	case p.Format == Markdown:
		parts = append(parts, p.inline(text))
	default:
		parts = append(parts, text)
	}
	if n := len(item.Earlier); n > 0 {
		parts = append(parts, "(also "+refList(slices.Sorted(slices.Values(item.Earlier)))+")")
	}
	if outcome := p.inline(item.Outcome); strings.HasPrefix(item.Outcome, "[") || strings.HasPrefix(outcome, "→") {
		parts = append(parts, outcome)
	} else if outcome != "" {
		parts = append(parts, "→ "+outcome)
	}
	return thread.JoinNonEmpty(" ", parts...) + "\n" + block
}

// refList names rising refs, or if they are many their number and range.
func refList(refs []int) string {
	if len(refs) > mostRefs {
		return fmt.Sprintf("%d from #%d to #%d", len(refs), refs[0], refs[len(refs)-1])
	}
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = "#" + strconv.Itoa(ref)
	}
	return strings.Join(names, ", ")
}
