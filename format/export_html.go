package format

import (
	_ "embed"
	"fmt"
	"html"
	"iter"
	"net/url"
	"strconv"
	"strings"

	"clew/outline"
	"clew/thread"
)

//go:embed page.css
var pageStyle string

// The page has no script and loads nothing, and its policy holds it to that whatever it contains.
const pageHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
</head>
<body>
<main>
`

const navTextWidth = 60

func (p *Printer) exportHTML(s *thread.Session, chapters iter.Seq[Chapter]) {
	title := html.EscapeString(Line(s.Title))
	p.Printf(pageHead+"<h1>%s</h1>\n<dl>\n", title, pageStyle, title)
	for _, fact := range facts(s) {
		p.Printf("<div><dt>%s</dt><dd>%s</dd></div>\n", fact[0], html.EscapeString(fact[1]))
	}
	p.Print("</dl>\n")
	var nav strings.Builder // written last, so that the events stream
	for chapter := range chapters {
		prefix := ""
		if agent := chapter.Subagent; agent != nil {
			anchor, heading := subagentAnchor(agent.ID), "Subagent: "+html.EscapeString(subagentHeading(agent))
			p.Printf("<h2 id=\"%s\">%s</h2>\n", anchor, heading)
			fmt.Fprintf(&nav, "<a class=\"chapter\" href=\"#%s\">%s</a>\n", anchor, heading)
			prefix = anchor + "-"
		}
		for event := range chapter.Events {
			row, anchor := outline.RowOf(event, p.Dirs(s)), prefix+strconv.Itoa(event.Ref)
			p.htmlEvent(event, row, anchor, p.Dirs(s))
			fmt.Fprintf(&nav, "<a class=\"%s\" href=\"#%s\">#%d %s</a>\n", classes(event), anchor, event.Ref, html.EscapeString(rowLabel(row)+" "+Squeeze(row.Preview, navTextWidth)))
		}
	}
	p.Print("</main>\n<nav aria-label=\"Outline\">\n" + nav.String() + "</nav>\n</body>\n</html>\n")
}

// subagentAnchor holds only characters that are safe in both an attribute and a URL.
func subagentAnchor(id string) string {
	return "agent-" + strings.NewReplacer("%", "_", "+", "_").Replace(url.QueryEscape(id))
}

func classes(e *thread.Event) string {
	names := e.Kind.String() + " " + e.Role.String()
	if e.Failed() {
		names += " failed"
	}
	if e.Abandoned {
		names += " abandoned"
	}
	return strings.Join(strings.Fields(names), " ")
}

func (p *Printer) htmlEvent(e *thread.Event, row outline.Row, anchor string, dirs outline.Dirs) {
	lead := fmt.Sprintf(`<a href="#%s">#%d</a> <b>%s</b> `, anchor, e.Ref, html.EscapeString(rowLabel(row)))
	if e.Subagent != "" {
		lead += fmt.Sprintf(`<a href="#%s">subagent</a> `, subagentAnchor(e.Subagent))
	}
	row.Subagent = ""
	p.Printf("<article id=\"%s\" class=\"%s\">", anchor, classes(e))
	if e.Kind == thread.Message {
		row.Preview = ""
		p.Printf("<header>%s%s<time>%s</time></header>", lead, html.EscapeString(RowText(row, DefaultWidth)), Minute(e.Time))
		p.htmlText(e.Text)
		p.Print("</article>\n")
		return
	}
	p.Printf("<details><summary>%s%s</summary>", lead, html.EscapeString(RowText(row, DefaultWidth)))
	if e.Tool == nil {
		p.htmlText(e.Text)
	} else {
		for _, part := range panels(e, dirs) {
			p.Printf("<div class=\"caption\">%s</div>", html.EscapeString(part.title))
			p.htmlCode(part.text, part.language)
		}
	}
	p.Print("</details></article>\n")
}

func (p *Printer) htmlText(message string) {
	p.Print(`<div class="text">`)
	for b := range blocks(Clean(message)) {
		if b.isCode {
			p.htmlCode(b.text, b.language)
			continue
		}
		for prose, code := range spans(b.text) {
			p.htmlEscaped(prose)
			if code != "" {
				p.htmlElement("code", code)
			}
		}
	}
	p.Print("</div>")
}

func (p *Printer) htmlCode(text, language string) {
	p.Print("<pre>\n")
	for line := range strings.Lines(text) {
		switch {
		case language == "diff" && line[0] == '+':
			p.htmlElement("ins", line)
		case language == "diff" && line[0] == '-':
			p.htmlElement("del", line)
		default:
			p.htmlEscaped(line)
		}
	}
	p.Print("</pre>")
}

func (p *Printer) htmlElement(tag, text string) {
	p.Print("<" + tag + ">")
	p.htmlEscaped(text)
	p.Print("</" + tag + ">")
}

func (p *Printer) htmlEscaped(text string) {
	for chunk := range chunks(text) {
		p.Print(html.EscapeString(chunk))
	}
}
