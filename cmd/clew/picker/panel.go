package picker

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"clew/format"
	"clew/outline/stats"
	"clew/reader"
	"clew/thread"
)

// A panel is a screen of text that scrolls.
type panel struct {
	*model
	title   string
	content func(width int) []string
	first   int
	filling job
}

func (p *panel) bottom() string { return hints(p.width, "↑↓", "scroll", "esc", "back") }

func (p *panel) draw(width, height int) []string {
	content := p.content(width - 2)
	p.first = within(p.first, len(content)-height+2)
	lines := []string{titledRule(bold.on(p.title), width)}
	for _, text := range content[p.first:] {
		lines = append(lines, " "+text)
	}
	return lines
}

func (p *panel) press(key tea.Key) {
	if by := motion(pagerKey(key), p.height-2); by != 0 {
		p.first = max(p.first+by, 0)
		return
	}
	p.filling.stop()
	p.close(p)
}

// showStatistics opens a panel with the figures of some sessions.
func (m *model) showStatistics(rows []*row) {
	const groupRows = 5
	p := &panel{model: m, title: "Statistics of the " + thread.Plural(len(rows), "listed session")}
	p.content = func(int) []string { return []string{"Reading…"} }
	m.push(p)
	sessions := foundOf(rows)
	m.start(&p.filling, 0, func(ctx context.Context, apply applier) error {
		var told atomic.Int64
		stats, err := stats.Measure(ctx, sessions, m.now().Location(), reader.Ignore, func(done, total int64) {
			if percent := 100 * done / max(total, 1); told.Swap(percent) != percent {
				apply(func() { p.content = func(int) []string { return []string{fmt.Sprintf("Reading… %d%%", percent)} } })
			}
		})
		if err != nil {
			return err
		}
		apply(func() {
			p.content = func(width int) []string {
				printer := format.Printer{Format: format.Text, Width: width, Home: m.Catalog.Env.Home}
				return strings.Split(strings.TrimSuffix(printer.Render(format.Stats{Stats: stats, Rows: groupRows}.Print), "\n"), "\n")
			}
		})
		return nil
	})
}

// keyTables returns the keys of the list and of the reading view. A pair without a key is a heading.
func keyTables() (list, reading [][2]string) {
	list = [][2]string{
		{"", "In the list"},
		{"type", "match titles, then content"},
		{"^w ^u", "erase a word, the line"},
		{"↑ ↓", "move; pgup pgdn home end"},
		{"enter", "read; with --print, choose"},
		{"→", "read"},
		{"tab", "this project or all"},
		{"^f", "filter: source, time,"},
		{" ", "branch, file, bookmarks"},
		{"^o", "sort"},
		{"^l", "forks and continuations"},
		{"^t", "statistics"},
		{"esc", "leave"},
		{},
		{"", "In both"},
		{"^r", "resume in its own agent"},
		{"^x", "hand off to another agent"},
		{"^s", "bookmark"},
		{"^y", "copy id, prompt or command"},
		{"? f1", "these keys"},
		{"^c", "leave at once"},
	}
	reading = [][2]string{
		{"", "While reading"},
		{"↑ ↓ j k", "move"},
		{"space b", "a page down, up"},
		{"g G", "the start, the end"},
		{"] [", "next, previous prompt"},
		{"tab", "next call; shift-tab back"},
		{"enter", "unfold or fold"},
		{"→ l", "step into the subagent"},
		{"/", "find, in tool output too"},
		{"n N", "next, previous match"},
		{"y", "copy the address or text"},
		{"p", "print the address, leave"},
		{"esc q ←", "back"},
	}
	return list, reading
}

func (m *model) showKeys() {
	const keyWidth, columnWidth = 9, 38
	column := func(pairs [][2]string) (lines []string) {
		for _, pair := range pairs {
			if pair[0] == "" {
				lines = append(lines, user.on(pair[1]))
			} else {
				lines = append(lines, bold.on(cell(pair[0], keyWidth))+pair[1])
			}
		}
		return lines
	}
	m.push(&panel{model: m, title: "Keys (^ is Ctrl)", content: func(width int) []string {
		list, reading := keyTables()
		left, right := column(list), column(reading)
		if width < 2*columnWidth {
			return append(append(left, ""), right...)
		}
		for i := range right {
			left[i] = cell(left[i], columnWidth+2) + right[i]
		}
		return left
	}})
}
