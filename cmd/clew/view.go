package main

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"clew/format"
	"clew/outline"
	"clew/reader/catalog"
	"clew/thread"
)

// viewFlags are those that outline and read share: which thread, which of its events, and how much.
type viewFlags struct {
	target    targetFlags
	selection thread.Selection
	window    outline.Window
	context   int
	budget    budgetFlag
}

func (v *viewFlags) define(f *flagSet) {
	f.positive(&v.window.Last, "last", "", "only the last `N` events")
	f.positive(&v.window.First, "first", "", "only the first `N` events")
	f.ref(&v.window.Before, "before", "only events before `REF`")
	f.nonNegative(&v.window.After, "after", "", "only events after `REF`")
	f.nonNegative(&v.context, "context", "c", "with an address: also the `N` events on each side")
	v.budget.define(f)
	v.target.defineWithSubagent(f)
	defineSelection(f, &v.selection)
	defineHiddenKinds(f, &v.selection)
}

// view returns the page that the flags pick: the window, or what lies around focus if that is not 0.
func (v *viewFlags) view(ctx context.Context, a *app, c *catalog.Thread, focus int) (*format.View, error) {
	refs, err := c.Select(v.selection)
	if err != nil {
		return nil, err
	}
	window := v.window
	if focus > 0 {
		if err := c.Has(focus); err != nil {
			return nil, err
		}
		if at, selected := slices.BinarySearch(refs, focus); !selected {
			refs = slices.Insert(refs, at, focus)
		}
		window = outline.Around(refs, focus, v.context)
	}
	view := v.whole(ctx, a, c)
	if view.Page = window.Page(refs); c.Len() == 0 {
		a.note("The thread has no events.")
	} else if len(view.Page.Refs) == 0 {
		a.note("No event matches. The thread has %s in all; --thinking, --extra and --abandoned show the hidden ones.", thread.Plural(c.Len(), "event"))
	}
	return view, nil
}

// whole returns a view of the thread that has no page yet.
func (v *viewFlags) whole(ctx context.Context, a *app, c *catalog.Thread) *format.View {
	address := sync.OnceValue(func() string { return a.addressOf(ctx, c, 0) })
	replaced := []string{"project", "subagent", "first", "last", "before", "after", "context", "entry", "offset"}
	if a.out.Format != format.Text {
		replaced = append(replaced, "results") // it changes nothing there, and a small budget needs the room
	}
	return &format.View{
		Session: c.Session, Subagent: c.Subagent, Thread: c.Thread, Budget: v.budget.resolve(a),
		NextPage: func(w outline.Window) string {
			args := []string{"clew", a.command.name, address()}
			for i, bound := range []int{w.After, w.Before, w.First, w.Last} {
				if bound > 0 {
					args = append(args, []string{"--after", "--before", "--first", "--last"}[i], strconv.Itoa(bound))
				}
			}
			return a.spell(append(args, a.flags.repeat(replaced...)...))
		},
		NextPart: func(ref int, rest outline.Spans) string {
			args := []string{"clew", "read", address() + "#" + strconv.Itoa(ref), "--offset", rest.String()}
			selecting := []string{"role", "kind", "tool", "errors", "abandoned", "tools", "no-tools", "thinking", "extra", "results"}
			return a.spell(append(args, a.flags.repeat(append(selecting, replaced...)...)...))
		},
	}
}
