package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clew/outline/recap"
	"clew/thread"
)

func sectionTitle(name string) string {
	return map[string]string{
		recap.Words:    "The user's words",
		recap.Opening:  "First calls and their results",
		recap.Summary:  "Latest recorded summary",
		recap.Plan:     "Latest plan",
		recap.Files:    "Files changed",
		recap.Failures: "Commands that failed",
		recap.Refusals: "Calls that were refused",
		recap.Pending:  "Background work with no report yet",
		recap.Steps:    "Last steps",
		recap.Replies:  "Last replies",
	}[name]
}

func (r Recap) printMarkdown(p *Printer) {
	p.Print(r.Preface)
	r.printHeading(p)
	shown, omitted := p.withItems(r.Sections)
	for _, s := range shown {
		p.Print("\n## " + sectionTitle(s.Name) + "\n")
		for _, item := range s.Items {
			p.Print(itemMarkdown(item))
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
	p.Printf("# Recap of %s: %s\n%s\n\n", s.HexID, Squeeze(s.Title, tableTitleLength), recap.Notice)
	fact := func(name, value string) {
		if value != "" {
			p.Print("- " + name + ": " + Squeeze(value, 4*DefaultWidth) + "\n")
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

// itemMarkdown puts a text of one line on the item's own, and fences a longer one, so that no
// recorded line can pass for a part of the recap.
func itemMarkdown(item recap.Item) string {
	parts, text, block := []string{"- #" + strconv.Itoa(item.Ref), Line(item.Label)}, Clean(item.Text), ""
	switch {
	case strings.Contains(text, "\n"):
		fence := strings.Repeat("`", max(longestBackticks(text)+1, 3))
		block = fence + "\n" + text + "\n" + fence + "\n"
	case text != "" && item.Label != "":
		parts = append(parts, "→", text)
	case text != "" && item.Outcome != "":
		parts = append(parts, codeSpan(text))
	default:
		parts = append(parts, text)
	}
	if n := len(item.Earlier); n > 0 {
		parts = append(parts, "(also "+refList(slices.Sorted(slices.Values(item.Earlier)))+")")
	}
	if outcome := Line(item.Outcome); strings.HasPrefix(outcome, "[") || strings.HasPrefix(outcome, "→") {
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

func longestBackticks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

func codeSpan(line string) string {
	if ticks := strings.Repeat("`", longestBackticks(line)+1); len(ticks) > 1 {
		return ticks + " " + line + " " + ticks
	}
	return "`" + line + "`"
}
