package picker

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"
)

func (l *list) insert(text string) { l.retype(l.query + text) }

func (l *list) retype(query string) {
	changed := strings.TrimSpace(query) != strings.TrimSpace(l.query)
	l.query = query
	if changed {
		l.moved, l.passages = false, nil
		l.refresh()
	}
}

func (l *list) press(key tea.Key) {
	name, r := key.String(), l.selected()
	switch by := motion(name, l.page); {
	case by != 0:
		l.cursor, l.moved = within(l.cursor+by, len(l.shown)), true
	case l.family != nil && (name == "esc" || name == "ctrl+l" || name == "left"):
		l.leaveFamily()
	case name == "esc":
		l.quit(Choice{})
	case name == "f1" || name == "?" && l.query == "":
		l.showKeys()
	case name == "tab" && !l.hasProject():
		l.say("This directory is in no project, so all of them are listed.")
	case name == "tab":
		l.widened = !l.widened
		l.refresh()
	case name == "ctrl+f":
		l.chooseFilter()
	case name == "ctrl+o":
		l.order, l.moved = (l.order+1)%len(orders), false
		l.admit()
	case name == "ctrl+t":
		l.showStatistics(l.shown)
	case r == nil || !l.pressOn(r, name):
		l.retype(edit(l.query, key))
	}
}

// pressOn handles the keys that act on the selected session, and reports whether name is one.
func (l *list) pressOn(r *row, name string) bool {
	switch {
	case name == "enter" && l.Print:
		l.quit(Choice{Action: Print, Address: r.address()})
	case name == "enter" || name == "right":
		opening := cmp.Or(l.passages[r.found], &passage{})
		l.read(r, nil, opening.ref, opening.query)
	case name == "ctrl+l":
		l.traceFamily(r)
	default:
		if !l.act(r, name) {
			return false
		}
	}
	l.moved = true
	return true
}
