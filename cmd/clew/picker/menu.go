package picker

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"clew/format"
)

// An option is one line of a menu. Its label and note may be transcript text.
type option struct {
	key, label, note string
	do               func()
}

// numbered gives options the digits from first to 9 for keys.
func numbered(options []option, first int) []option {
	for i := range min(len(options), 10-first) {
		options[i].key = strconv.Itoa(first + i)
	}
	return options
}

// A menu is a question that covers the foot of the screen below it.
type menu struct {
	*model
	under         screen
	title, text   string
	options       []option
	cursor, first int
}

func (m *model) ask(title, text string, options ...option) *menu {
	u := &menu{model: m, under: m.top(), title: title, text: text, options: options}
	m.push(u)
	return u
}

func (u *menu) bottom() string {
	if len(u.options) == 0 {
		return hints(u.width, "esc", "back")
	}
	return hints(u.width, "↑↓", "move", "enter", "choose", "esc", "back")
}

func (u *menu) draw(width, height int) []string {
	box := []string{titledRule(bold.on(u.title), width)}
	if u.text != "" {
		for _, text := range texts(wrap(u.text, width-4, plain, nil)) {
			box = append(box, "  "+text)
		}
	}
	labels, room := 0, max(min(height-len(box), 12), 1)
	for _, o := range u.options {
		labels = max(labels, format.Width(format.Squeeze(o.label, width*2/3)))
	}
	u.first = scrolled(u.first, u.cursor, len(u.options), room)
	for i := u.first; i < min(u.first+room, len(u.options)); i++ {
		o := u.options[i]
		box = append(box, pointer(i == u.cursor)+user.on(cell(o.key, 1))+"  "+cell(format.Line(o.label), labels)+"  "+faint.on(format.Line(o.note)))
	}
	return append(fill(u.under.draw(width, height), height-len(box)-1), append(box, "")...)
}

func titledRule(title string, width int) string {
	text := rule(1) + " " + title + " "
	return text + rule(width-format.Width(text))
}

func (u *menu) press(key tea.Key) {
	name := key.String()
	for i, o := range u.options {
		if o.key == name || name == "enter" && i == u.cursor {
			u.close(u)
			o.do()
			return
		}
	}
	name = pagerKey(key)
	if name == "esc" || name == "left" || len(u.options) == 0 {
		u.close(u)
	}
	u.cursor = within(u.cursor+motion(name, 10), len(u.options))
}

// An input asks for a line of text at the bottom of the screen.
type input struct {
	*model
	under       screen
	label, text string
	done        func(string)
}

func (m *model) prompt(label, text string, done func(string)) {
	m.push(&input{model: m, under: m.top(), label: label, text: text, done: done})
}

func (i *input) draw(width, height int) []string { return i.under.draw(width, height) }

func (i *input) bottom() string {
	return " " + bold.on(i.label) + tail(i.text, max(i.width-format.Width(i.label)-2, 2))
}

func (i *input) caret() (column, row int) { return format.Width(i.bottom()), -1 }

func (i *input) insert(text string) { i.text += text }

func (i *input) press(key tea.Key) {
	switch key.String() {
	case "enter":
		i.close(i)
		i.done(strings.TrimSpace(i.text))
	case "esc":
		i.close(i)
	default:
		i.text = edit(i.text, key)
	}
}
