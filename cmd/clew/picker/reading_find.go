package picker

import (
	"context"
	"fmt"
	"math"
	"slices"

	"clew/search"
)

// lastRef stands for the end of a thread.
const lastRef = math.MaxInt

// find searches the whole thread, folded parts too, and if told goes to the next match.
func (v *reading) find(query *search.Query, goThere bool) {
	v.finding.stop()
	v.query, v.matches = query, nil
	if query == nil {
		return
	}
	options := search.Options{Scope: search.Scope{Session: v.row.found, In: search.AllFields &^ search.Thinking}, RefsOnly: true}
	if v.subagent != nil {
		options.Subagent = v.subagent.ID
	}
	v.start(&v.finding, 0, func(ctx context.Context, apply applier) error {
		var refs []int
		running := search.New(v.Catalog, query, options)
		for hit := range running.Hits(ctx) {
			refs = append(refs, hit.Event.Ref)
		}
		apply(func() {
			v.finding.stop()
			v.matches = refs
			if goThere && len(v.items) > 0 {
				v.matchFrom(v.cursor.line, 1, !v.items[v.cursor.item].unfolded && v.items[v.cursor.item].folds())
			}
		})
		return running.Err
	})
}

func (v *reading) nextMatch(by int) {
	if v.query == nil {
		v.say("Press / to find text.")
	} else if !v.finding.running() {
		v.matchFrom(v.cursor.line+by, by, false)
	}
}

// matchFrom goes to the nearest match in a direction, beginning at a line of the cursor's item and
// going round at the end. With inFold, that item's hidden text counts too.
func (v *reading) matchFrom(line, by int, inFold bool) {
	if len(v.matches) == 0 {
		v.fail(fmt.Errorf("this thread does not hold %q", v.query.Text))
		return
	}
	at, here := slices.BinarySearch(v.matches, v.items[v.cursor.item].Ref)
	if here && !inFold && v.landOnMatch(position{v.cursor.item, line}, by) {
		return
	}
	if by < 0 || here && !inFold {
		at += by
	}
	v.seek(v.matches[(at+len(v.matches))%len(v.matches)], by)
}

// landOnMatch goes to an item's first matching line from a position on, if it has one.
func (v *reading) landOnMatch(from position, by int) bool {
	lines := v.linesOf(from.item)
	for ; from.line >= 0 && from.line < len(lines); from.line += by {
		if lines[from.line].match {
			v.jump(from)
			return true
		}
	}
	return false
}

// seek goes to an event's first or last match and unfolds it, as soon as the event is loaded.
func (v *reading) seek(ref, by int) {
	i, found := slices.BinarySearchFunc(v.items, ref, func(it *item, ref int) int { return it.Ref - ref })
	v.sought = 0
	if i == len(v.items) {
		v.sought = ref
	}
	if ref == lastRef {
		v.cursor = position{i - 1, len(v.linesOf(i-1)) - 1}
	}
	if !found {
		return
	}
	it := v.items[i]
	v.withBody(it, func() {
		it.unfolded, it.lines = it.folds(), nil
		from := position{item: i}
		if by < 0 {
			from.line = len(v.linesOf(i)) - 1
		}
		if !v.landOnMatch(from, by) {
			v.jump(position{item: i})
		}
	})
}
