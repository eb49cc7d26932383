package picker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clew/format"
	"clew/thread"
)

const (
	// From this width the preview stands beside the rows, and from this height below them.
	besideWidth, belowHeight = 130, 12
	searchLead               = "› "
	countRoom                = 24
)

func (l *list) typed() string { return tail(l.query, max(l.width-countRoom, l.width/2)) }

func (l *list) caret() (column, row int) { return format.Width(searchLead + l.typed()), 0 }

func (l *list) bottom() string {
	scope := "all projects"
	if l.widened {
		scope = "this project"
	}
	pairs := []string{"enter", "read", "^r", "resume"}
	if l.Print {
		pairs = []string{"enter", "choose", "→", "read"}
	}
	if l.family != nil {
		pairs = append(pairs, "esc", "back")
	} else if l.hasProject() {
		pairs = append(pairs, "tab", scope)
	}
	help := "?"
	if l.query != "" {
		help = "f1"
	}
	return hints(l.width, append(pairs, "^f", "filter", "^y", "copy", "^s", "bookmark", "^o", "sort", "^l", "forks", help, "keys")...)
}

func (l *list) draw(width, height int) []string {
	typed := cmp.Or(l.typed(), faint.on("Type to search titles and content"))
	lines := []string{spread(user.on(searchLead)+typed, faint.on(l.count())+" ", width), l.heading(width)}
	height -= len(lines)
	switch r := l.selected(); {
	case r == nil:
		for _, text := range texts(wrap(l.whyEmpty(), width-4, plain, nil)) {
			lines = append(lines, "  "+text)
		}
		return slices.Insert(lines, 2, "")
	case width >= besideWidth:
		left := width * 11 / 20
		rows, preview := fill(l.drawRows(left-1, height), height), fill(l.drawPreview(r, width-left-3, height), height)
		for i := range rows {
			lines = append(lines, format.Pad(rows[i], left)+faint.on("│")+" "+preview[i])
		}
		return lines
	case height >= belowHeight:
		above := (height - 1) * 9 / 20
		lines = append(append(lines, fill(l.drawRows(width-1, above), above)...), rule(width))
		for _, text := range l.drawPreview(r, width-3, height-above-1) {
			lines = append(lines, "  "+text)
		}
		return lines
	}
	return append(lines, l.drawRows(width-1, height)...)
}

func (l *list) count() string {
	count := thread.Plural(len(l.shown), "session")
	if len(l.shown) != len(l.admitted) && l.family == nil {
		count = fmt.Sprintf("%d of %d", len(l.shown), len(l.admitted))
	}
	switch {
	case l.loading.running():
		return "loading… " + count
	case l.busy():
		return "searching… " + count
	}
	return count
}

func (l *list) busy() bool {
	return l.loading.running() || l.searching.running() || l.sifting.running() || l.tracing.running()
}

// heading is a rule that says what is listed.
func (l *list) heading(width int) string {
	scope, terms := "all projects", l.filters.terms()
	if l.order > 0 {
		terms = append(terms, "by "+orders[l.order])
	}
	switch {
	case l.family != nil:
		scope, terms = "forks and continuations", nil
	case l.narrowed() && l.here.Project == "":
		scope = "this repository"
	case l.narrowed():
		scope = tail(l.place(l.here.Project), max(width/2, 2))
	}
	return titledRule(dotted(bold.on(scope), yellow.on(format.Line(dotted(terms...)))), width)
}

func (l *list) whyEmpty() string {
	switch {
	case l.busy():
		return ""
	case l.emptiness != "":
		return l.emptiness
	case len(l.loaded) == 0:
		return "No session matches. Try fewer filters; `clew doctor` shows what was found."
	}
	why := "No session matches."
	if _, isQuestion := l.question(); !isQuestion && len(strings.Fields(l.query)) > 1 {
		why += " Begin with " + meaningMark + " to search by meaning."
	}
	if l.narrowed() {
		why += " Tab looks in all projects."
	}
	if len(l.filters.terms()) > 0 {
		why += " Ctrl-F changes the filters."
	}
	if l.query != "" {
		why += " `clew search --in all` also looks in tool output."
	}
	return why
}

func (l *list) drawRows(width, height int) (lines []string) {
	l.page, l.first = height, scrolled(l.first, l.cursor, len(l.shown), height)
	var projectWidth, sourceWidth int
	if width >= 50 && len(l.shown) > 0 {
		first := l.shown[0].session
		for _, r := range l.shown {
			if !l.narrowed() || l.here.Project == "" {
				projectWidth = max(projectWidth, min(len(thread.Base(r.session.Project)), 16))
			}
			if r.session.Source != first.Source {
				sourceWidth = max(sourceWidth, len(r.session.Source), len(first.Source))
			}
		}
	}
	for i := l.first; i < min(l.first+height, len(l.shown)); i++ {
		s := l.shown[i].session
		var facts string
		if projectWidth > 0 {
			facts += cyan.on(cell(format.Line(thread.Base(s.Project)), projectWidth)) + "  "
		}
		if sourceWidth > 0 {
			facts += faint.on(cell(s.Source, sourceWidth)) + " "
		}
		lines = append(lines, spread(pointer(i == l.cursor)+l.title(i, width-format.Width(facts)), " "+facts+faint.on(l.measure(s)), width))
	}
	return lines
}

// measure returns the figure that the rows are ordered by.
func (l *list) measure(s *thread.Session) string {
	switch by := orders[l.order]; {
	case by == "size" && s.Size == 0:
		return fmt.Sprintf("%9s", "-")
	case by == "size":
		return fmt.Sprintf("%9s", format.Size(s.Size))
	case by == "start" && !s.Created.IsZero():
		return fmt.Sprintf("%4s", age(s.Created, l.now()))
	}
	return fmt.Sprintf("%4s", age(s.LastActivity, l.now()))
}

func titleOf(s *thread.Session) string { return cmp.Or(format.Line(s.Title), "(untitled)") }

// title returns the start of a row: its marks and title, and if only its content matches, that.
func (l *list) title(i, width int) string {
	r, base := l.shown[i], plain
	if i == l.cursor {
		base = bold
	}
	var lead string
	if l.family != nil {
		lead = faint.on(l.family.leads[i])
	}
	if r.bookmarked() {
		lead += yellow.on("★") + " "
	}
	title := titleOf(r.session)
	if p := l.passages[r.found]; p != nil && i >= len(l.titled) && l.family == nil {
		title = format.Cut(title, width*2/5)
		return lead + base.on(title) + "  " + p.glimpse()
	}
	var spans []span
	for word := range strings.FieldsSeq(l.query) {
		spans = append(spans, findAll(title, literal(word))...)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return lead + paint(title, 0, spans, base).text
}
