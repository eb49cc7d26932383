package format

import (
	"iter"
	"regexp"
	"strings"
	"sync"

	"clew/outline"
	"clew/thread"
)

func (p *Printer) exportMarkdown(s *thread.Session, chapters iter.Seq[Chapter]) {
	p.Printf("# %s\n\n", inertProse(Line(s.Title)))
	for _, fact := range facts(s) {
		p.Printf("- %s: %s\n", fact[0], inertProse(fact[1]))
	}
	for chapter := range chapters {
		if agent := chapter.Subagent; agent != nil {
			p.Printf("\n# Subagent %s: %s\n", inertProse(Line(agent.ID)), inertProse(subagentHeading(agent)))
		}
		for event := range chapter.Events {
			p.markdownEvent(event, p.Dirs(s))
		}
	}
}

func (p *Printer) markdownEvent(e *thread.Event, dirs outline.Dirs) {
	row := outline.RowOf(e, dirs)
	p.Printf("\n## #%d %s", e.Ref, inertProse(rowLabel(row)))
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
		p.Print(markdownText(Clean(e.Text)))
		return
	}
	p.Print(codeSpan(summary) + "\n")
	for _, part := range panels(e, dirs) {
		p.Print("\n" + inertProse(part.title) + ":\n\n" + fenced(part.text, part.language))
	}
}

// fenced returns text as a code block whose fence is longer than any run of backticks in it.
func fenced(text, language string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// markdownText returns a message with its own emphasis, lists and code, ending in a newline.
func markdownText(message string) string {
	var out strings.Builder
	for piece := range pieces(strings.TrimSpace(message) + "\n") {
		switch piece.kind {
		case codeBlock:
			out.WriteString(fenced(piece.text, languageName().FindString(piece.language)))
		case inlineCode:
			out.WriteString("`" + piece.text + "`")
		default:
			out.WriteString(inertProse(piece.text))
		}
	}
	return out.String()
}

var (
	languageName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w+#.-]*`) })
	// activeMarkup matches what would begin HTML, an image, a link that is not to the web, code, or one of our headings.
	activeMarkup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("<[A-Za-z/!?]|!\\[|\\]\\(https?://|\\][(:]|`|~~~|\\\\$|^ *#+ +(#\\d|Subagent )")
	})
	inertMarkup = strings.NewReplacer("<", "&lt;", "!", "&#33;", "]", "&#93;", "`", "&#96;", "~", "&#126;", `\`, "&#92;", "#", "&#35;")
)

// inertProse returns one line of prose with what could act in a Markdown viewer written as entities.
func inertProse(line string) string {
	return activeMarkup().ReplaceAllStringFunc(line, func(markup string) string {
		if strings.HasPrefix(markup, "](http") {
			return markup
		}
		return inertMarkup.Replace(markup)
	})
}
