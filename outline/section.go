package outline

import (
	"encoding/json"
	"strings"

	"clew/thread"
)

// A Section is a part of a text, from a heading up to the next that is not below it.
type Section struct{ Heading, Text string }

// numberedLevel ranks the numbered headings of a summary below all of Markdown's.
const numberedLevel = 7

// HeadingOf returns the title of a line that is a Markdown heading, or a numbered one of a summary
// such as "8. Current work:". Its level is 0 for any other line.
func HeadingOf(line string) (title string, level int) {
	const longestNumbered = 60
	line = strings.TrimRight(line, " *\r\n")
	if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") {
		return strings.TrimSpace(rest), len(line) - len(rest)
	}
	rest := strings.TrimLeft(line, "0123456789")
	if rest != line && strings.HasPrefix(rest, ". ") && strings.HasSuffix(rest, ":") && len(rest) <= longestNumbered {
		return strings.Trim(rest, ". *:"), numberedLevel
	}
	return "", 0
}

// Sections returns those of a text in order, with the ones within others. Its lines may be numbered,
// as a tool prints a file.
func Sections(text string) (sections []Section) {
	type opening struct{ index, start, level int }
	var open []opening
	at, fenced := 0, false
	closeDownTo := func(level int) {
		for len(open) > 0 && open[len(open)-1].level >= level {
			last := open[len(open)-1]
			sections[last.index].Text = strings.TrimRight(text[last.start:at], "\r\n")
			open = open[:len(open)-1]
		}
	}
	for line := range strings.Lines(text) {
		content := withoutLineNumber(line)
		if strings.HasPrefix(strings.TrimSpace(content), "```") {
			fenced = !fenced
		}
		if title, level := HeadingOf(content); level > 0 && !fenced {
			closeDownTo(level)
			open = append(open, opening{len(sections), at, level})
			sections = append(sections, Section{Heading: title})
		}
		at += len(line)
	}
	closeDownTo(0)
	return sections
}

func withoutLineNumber(line string) string {
	number := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(number, "0123456789")
	for _, separator := range []string{"\t", "→", "| ", ": "} {
		if content, ok := strings.CutPrefix(rest, separator); ok && rest != number {
			return content
		}
	}
	return line
}

// An EventSection is a Section of one of an event's texts.
type EventSection struct {
	Section
	inInput bool
}

// SectionsOf returns those of an event's words, or of a call's input and then its result.
func SectionsOf(e *thread.Event) (sections []EventSection) {
	add := func(text string, inInput bool) {
		for _, section := range Sections(text) {
			sections = append(sections, EventSection{section, inInput})
		}
	}
	if e.Tool == nil {
		add(e.Text, false)
		return sections
	}
	add(e.Tool.Plan, true)
	thread.RewriteMembers(e.Tool.Input, func(_, text string) string {
		if text != e.Tool.Plan {
			add(text, true)
		}
		return ""
	})
	if e.Tool.Result != nil {
		add(e.Tool.Result.Text, false)
	}
	return sections
}

// Of returns a copy of the section's event in which it stands for the text that it is part of.
func (s EventSection) Of(e thread.Event) thread.Event {
	if e.Tool == nil {
		e.Text = s.Text
		return e
	}
	e.Tool = new(*e.Tool)
	resultText := s.Text
	if s.inInput {
		e.Tool.Input, _ = json.Marshal(s.Text) // a string always encodes
		resultText = "[… omitted]"
	}
	if e.Tool.Result != nil {
		e.Tool.Result = new(*e.Tool.Result)
		e.Tool.Result.Text = resultText
	}
	return e
}
