package picker

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"clew/format"
	"clew/outline"
	"clew/search"
	"clew/thread"
)

// An item is one event of the thread that is being read. Only a message's text is held from the
// start; any other event is a row until it is unfolded.
type item struct {
	outline.Row
	role     thread.Role
	text     string // of a call, its result
	input    string
	loaded   bool
	unfolded bool

	lines []line // as last laid out
	width int
	query *search.Query
}

func (it *item) folds() bool { return it.Kind != thread.Message }

func (it *item) take(e *thread.Event) {
	it.text, it.loaded, it.lines = e.Text, true, nil
	if tool := e.Tool; tool != nil {
		it.input, it.text = inputOf(tool), "(no result recorded)"
		if tool.Result != nil {
			it.text = cmp.Or(tool.Result.Text, "(empty)")
		}
	}
}

// A position is a line of an item.
type position struct{ item, line int }

func (p position) before(q position) bool { return cmp.Or(p.item-q.item, p.line-q.line) < 0 }

// A reading is the screen that scrolls through one thread.
type reading struct {
	*model
	row      *row
	subagent *thread.Subagent // nil for the main thread
	items    []*item

	cursor, first position
	sought        int // the ref to go to once it has been loaded
	query         *search.Query
	matches       []int // the refs of the events that hold query

	loading, unfolding, finding job
}

// read opens a thread: at its start, or with a ref at the match of query in that event.
func (m *model) read(r *row, subagent *thread.Subagent, ref int, query *search.Query) {
	v := &reading{model: m, row: r, subagent: subagent, sought: ref}
	m.push(v)
	dirs := m.dirs(r.session)
	m.start(&v.loading, 0, func(ctx context.Context, apply applier) error {
		c, err := m.open(ctx, r.found, subagent)
		if err != nil {
			return err
		}
		defer c.Close()
		for _, warning := range c.Warnings {
			m.Catalog.Warn(warning)
		}
		if len(c.Warnings) > 0 {
			apply(func() { m.status = " " + red.on(format.Line("Warning: "+c.Warnings[0].Message)) })
		}
		refs, err := c.Select(thread.Selection{})
		gather(func(yield func(*item) bool) {
			for i := 0; i < len(refs) && err == nil && ctx.Err() == nil; i++ {
				var e thread.Event
				e, err = c.Load(refs[i], thread.Plain)
				if err == nil {
					yield(itemOf(&e, dirs))
				}
			}
		}, apply, v.add)
		return err
	})
	if query != nil {
		v.find(query, false)
	}
}

func itemOf(e *thread.Event, dirs outline.Dirs) *item {
	it := &item{Row: outline.RowOf(e, dirs), role: e.Role}
	if !it.folds() {
		it.take(e)
	}
	return it
}

func (v *reading) add(items []*item) {
	v.items = append(v.items, items...)
	if v.sought > 0 {
		v.seek(v.sought, 1)
	}
}

func (v *reading) address(ref int) thread.Address {
	address := v.row.address()
	address.Ref = ref
	if v.subagent != nil {
		address.Subagent = v.subagent.ID
	}
	return address
}

func (v *reading) press(key tea.Key) {
	name := pagerKey(key)
	switch {
	case name == "esc" || name == "left":
		for _, j := range []*job{&v.loading, &v.unfolding, &v.finding} {
			j.stop()
		}
		v.close(v)
	case name == "?" || name == "f1":
		v.showKeys()
	case name == "/":
		v.prompt("Find: ", "", func(text string) { v.find(literal(text), true) })
	case len(v.items) > 0:
		v.sought = 0
		v.pressOn(v.items[v.cursor.item], name)
	case name == "end":
		v.sought = lastRef
	default:
		v.act(v.row, name)
	}
}

func (v *reading) pressOn(it *item, name string) {
	isPrompt := func(it *item) bool { return it.role == thread.User }
	switch name {
	case "up", "down", "ctrl+p", "ctrl+n", "ctrl+k", "ctrl+j":
		v.cursor = v.step(v.cursor, motion(name, 0))
	case "pgup", "pgdown":
		by := motion(name, v.page()-1)
		v.cursor, v.first = v.step(v.cursor, by), v.step(v.first, by)
	case "home":
		v.cursor = position{}
	case "end":
		v.seek(lastRef, -1)
	case "]":
		v.skip(1, isPrompt)
	case "[":
		v.skip(-1, isPrompt)
	case "tab":
		v.skip(1, (*item).folds)
	case "shift+tab":
		v.skip(-1, (*item).folds)
	case "enter":
		v.toggle(it)
	case "right":
		v.enter(it)
	case "n":
		v.nextMatch(1)
	case "N":
		v.nextMatch(-1)
	case "p":
		v.quit(Choice{Action: Print, Address: v.address(it.Ref)})
	case "y", "ctrl+y":
		v.chooseCopy(it)
	default:
		v.act(v.row, name)
	}
}

// skip moves to the nearest item in a direction that passes a test.
func (v *reading) skip(by int, wanted func(*item) bool) {
	for i := v.cursor.item + by; i >= 0 && i < len(v.items); i += by {
		if wanted(v.items[i]) {
			v.jump(position{item: i})
			return
		}
	}
}

func (v *reading) toggle(it *item) {
	if !it.folds() {
		return
	}
	v.withBody(it, func() {
		it.unfolded, it.lines = !it.unfolded, nil
		if v.items[v.cursor.item] != it {
			return
		}
		// Scroll until its end shows, or its head is at the top.
		v.cursor.line = 0
		v.reveal(v.step(v.cursor, min(len(v.linesOf(v.cursor.item)), v.page())-1))
	})
}

// withBody calls then once an item's text is loaded.
func (v *reading) withBody(it *item, then func()) {
	v.unfolding.stop()
	if it.loaded {
		then()
		return
	}
	v.start(&v.unfolding, 0, func(ctx context.Context, apply applier) error {
		c, err := v.open(ctx, v.row.found, v.subagent)
		if err != nil {
			return err
		}
		defer c.Close()
		event, err := c.Event(it.Ref, thread.Spilled)
		if err == nil {
			apply(func() {
				it.take(&event)
				then()
			})
		}
		return err
	})
}

// enter steps into the subagent that an item links to, or offers those of its workflow run. On any
// other item it offers all of the session's.
func (v *reading) enter(it *item) {
	v.start(&v.unfolding, 0, func(ctx context.Context, apply applier) error {
		agents := slices.DeleteFunc(v.row.found.Subagents(ctx), func(a thread.Subagent) bool {
			return it.Subagent != "" && a.ID != it.Subagent || it.Subagent == "" && it.Workflow != "" && a.RunID != it.Workflow
		})
		var options []option
		for _, a := range agents {
			options = append(options, option{label: nameOf(&a), note: dotted(a.Phase, a.AgentType), do: func() { v.read(v.row, &a, 0, nil) }})
		}
		apply(func() {
			switch {
			case len(options) == 0:
				v.say("No subagent's transcript is recorded here.")
			case it.Subagent != "":
				options[0].do()
			default:
				v.ask("Subagents", "", numbered(options, 1)...)
			}
		})
		return nil
	})
}

func nameOf(a *thread.Subagent) string { return format.Line(a.Label()) }

func (v *reading) chooseCopy(it *item) {
	address := v.address(it.Ref).String()
	v.ask("Copy", "", append([]option{
		{"a", "Address", address, func() { v.copy("the address", address) }},
		{"t", "Text or result", "", func() { v.withBody(it, func() { v.copy("the text", it.text) }) }},
	}, v.copyOptions(v.row)...)...)
}
