package history

import (
	"fmt"
	"slices"
	"testing"

	"clew/reader/catalog"
	"clew/thread"
)

func shop() []*session {
	return []*session{
		in("a", prompt(1, "write it"), with(write(2, "x"), copied), prompt(8, "look"), read(9, "x"), with(edit(10, "x", "y"), failed)),
		{
			id: "b", events: []thread.Event{with(prompt(3, "rewound"), abandoned), prompt(4, "delegate"), spawn(5, "s"), prompt(6, "meanwhile")},
			subagents: map[string][]thread.Event{"s": {prompt(5, "task"), edit(7, "x", "y")}},
		},
		{id: "c", forkedFrom: "a", events: []thread.Event{prompt(1, "write it"), with(write(2, "x"), copied)}},
		{id: "d", dir: "/work/blog", events: []thread.Event{write(11, "x"), with(write(12, "x"), on(file+".bak"))}},
	}
}

func TestBlame(t *testing.T) {
	touches, _, err := Blame(t.Context(), catalogOf(t, shop()...), catalog.Filter{}, Query{Paths: []string{file}}, 0)
	var got []string
	for _, touch := range touches {
		got = append(got, fmt.Sprintf("%s of %d: %s <%s>", plain(touch.Latest.Address), len(touch.Ops), touch.Prompt.Text, plain(thread.Address{Session: touch.CopyOf})))
	}
	if want := []string{"b@s#2 of 1: delegate <>", "a#2 of 2: write it <>", "c#2 of 1: write it <a>"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	_, sameNameFiles, _ := Blame(t.Context(), catalogOf(t, shop()...), catalog.Filter{}, Query{Paths: []string{"/work/cart.go"}}, 0)
	if want := []string{"/work/blog/src/cart.go", file}; !slices.Equal(sameNameFiles, want) {
		t.Errorf("sameNameFiles: got %q, want %q", sameNameFiles, want)
	}
}

func TestTimeline(t *testing.T) {
	for want, c := range map[string]struct {
		dir    string
		filter catalog.Filter
		ops    Ops
		limit  int
	}{
		"[[a#2 a#4] [b@s#2] [d#2]] 0": {dir: project},
		"[[a#4] [d#2]] 2":             {dir: project, limit: 2},
		"[[b@s#2] [a#4]] 0":           {dir: project, filter: catalog.Filter{Since: second(3), Until: second(12)}},
		"[[a#4]] 0":                   {dir: "/", ops: Ops{thread.OpRead}},
		"[] 0":                        {dir: "/work/sho"},
	} {
		groups, omitted, err := Timeline(t.Context(), catalogOf(t, shop()...), c.filter, Query{Paths: []string{c.dir}, Below: true, Ops: c.ops}, c.limit)
		addresses := make([][]string, len(groups))
		for i, group := range groups {
			for _, op := range group.Ops {
				addresses[i] = append(addresses[i], plain(op.Address))
			}
		}
		if got := fmt.Sprint(addresses, omitted); got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
