package picker

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"clew/format"
	"clew/outline"
	"clew/thread"
)

// A screen fills the terminal above the bottom line, and takes the keys.
type screen interface {
	// draw returns at most height lines, none wider than width.
	draw(width, height int) []string
	press(key tea.Key)
	// bottom returns the last line: the main keys, or a question.
	bottom() string
}

// A typist is a screen with a line to type in.
type typist interface {
	insert(text string)
	// caret returns where the cursor is. A row of -1 is the bottom line.
	caret() (column, row int)
}

// The model is a stack of screens, with the list at its foot.
type model struct {
	Options
	ctx     context.Context
	cancel  context.CancelFunc
	post    func(tea.Msg)
	workers sync.WaitGroup
	now     func() time.Time

	width, height int
	list          *list
	screens       []screen
	status        string // replaces the bottom line until the next key
	command       tea.Cmd
	choice        Choice
	copying       job
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{Options: options, now: time.Now, width: 80, height: 24}
	m.ctx, m.cancel = context.WithCancel(ctx)
	m.list = newList(m)
	m.screens = []screen{m.list}
	return m
}

// Init implements tea.Model.
func (m *model) Init() tea.Cmd { return nil }

// Update implements tea.Model.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.ctx.Err() != nil {
		return m, nil // keys typed ahead must not change the choice
	}
	m.command = nil
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = max(msg.Width, 1), max(msg.Height, 1)
	case result:
		if msg.of.Err() == nil {
			msg.change()
		}
	case tea.PasteMsg:
		if t, ok := m.top().(typist); ok {
			t.insert(format.Line(msg.Content))
		}
	case tea.KeyPressMsg:
		m.press(msg.Key())
	}
	m.list.keepUp()
	return m, m.command
}

func (m *model) press(key tea.Key) {
	m.status = ""
	switch key.String() {
	case "ctrl+c":
		m.quit(Choice{})
	case "ctrl+z":
		m.command = tea.Suspend
	default:
		m.top().press(key)
	}
}

// View implements tea.Model.
func (m *model) View() tea.View {
	lines := fill(m.top().draw(m.width, m.height-1), m.height-1)
	bottom := m.status
	if bottom == "" {
		bottom = m.top().bottom()
	}
	lines = append(lines, bottom)
	for i, line := range lines {
		lines[i] = format.Cut(line, m.width)
	}
	view := tea.View{Content: strings.Join(lines, "\n"), AltScreen: true}
	if t, ok := m.top().(typist); ok {
		column, row := t.caret()
		view.Cursor = tea.NewCursor(min(column, m.width-1), (row+m.height)%m.height)
	}
	return view
}

func (m *model) top() screen { return m.screens[len(m.screens)-1] }

func (m *model) push(s screen) { m.screens = append(m.screens, s) }

func (m *model) close(s screen) {
	m.screens = slices.DeleteFunc(m.screens, func(other screen) bool { return other == s })
}

func (m *model) quit(choice Choice) {
	m.choice, m.command = choice, tea.Quit
	m.cancel()
}

func (m *model) say(text string) { m.status = " " + green.on(format.Line(text)) }

// fail shows an error, if there is one, in a box if the bottom line cannot hold it.
func (m *model) fail(err error) {
	if err == nil {
		return
	}
	if text := format.Line(err.Error()); format.Width(text) < m.width {
		m.status = " " + red.on(text)
	} else {
		m.ask("Error", text)
	}
}

func (m *model) dirs(session *thread.Session) outline.Dirs {
	return outline.Dirs{Project: session.Project, Home: m.Catalog.Env.Home}
}

// place returns a directory as it is shown.
func (m *model) place(dir string) string {
	return format.Line(outline.Dirs{Home: m.Catalog.Env.Home}.Short(dir))
}
