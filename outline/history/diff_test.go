package history

import (
	"strings"
	"testing"

	"clew/reader/catalog"
	"clew/thread"
)

func hunks(at int, text string) thread.Event {
	return do(at, thread.FileOp{Op: thread.OpEdit, Hunks: text})
}

func TestDiff(t *testing.T) {
	remove := func(at int) thread.Event { return do(at, thread.FileOp{Op: thread.OpDelete}) }
	const aToB = "@@ -1 +1 @@\n-a\n+b\n"
	// A want is the change's marks, its hunks, and the start of each doubt.
	for name, c := range map[string]struct {
		events []thread.Event
		want   []string
	}{
		"created and edited": {[]thread.Event{write(1, "a\n"), edit(2, "a", "b")}, []string{"created", "@@ -0,0 +1 @@\n+b\n"}},
		"read, then written": {[]thread.Event{read(1, "a\n"), write(2, "b\n")}, []string{aToB}},
		"recorded original":  {[]thread.Event{with(edit(1, "a", "x"), from("a\n")), edit(2, "x", "b")}, []string{aToB}},
		"changed back":       {[]thread.Event{read(1, "a\n"), edit(2, "a", "b"), edit(3, "b", "a")}, nil},
		"made and removed":   {[]thread.Event{write(1, "a\n"), remove(2)}, nil},
		"failed":             {[]thread.Event{read(1, "a\n"), with(edit(2, "a", "b"), failed)}, nil},
		"deleted":            {[]thread.Event{read(1, "a\n"), remove(2)}, []string{"deleted", "@@ -1 +0,0 @@\n-a\n"}},
		"moved": {
			[]thread.Event{read(1, "a\n"), do(2, thread.FileOp{Op: thread.OpEdit, MovedTo: "new.go"}), with(edit(3, "a", "b"), on("new.go"))},
			[]string{"moved", aToB},
		},
		"numbered hunks alone": {[]thread.Event{hunks(1, aToB), hunks(2, "@@ -9 +9 @@\n-c\n+d\n")}, []string{aToB, "@@ -9 +9 @@\n-c\n+d\n"}},
		"edit of the unknown":  {[]thread.Event{edit(1, "a", "b")}, []string{"@@ edit at ", "its whole text"}},
		"formatter afterwards": {[]thread.Event{read(1, "a\n"), edit(2, "a", "b"), ran(3, "gofmt -w .")}, []string{aToB, "the command `gofmt"}},
		"formatter, then read": {[]thread.Event{read(1, "a\n"), edit(2, "a", "x"), ran(3, "gofmt -w ."), read(4, "b\n")}, []string{aToB}},
		"removed by a command": {[]thread.Event{read(1, "a\n"), edit(2, "a", "b"), ran(3, "rm src/*")}, []string{aToB, "it may have been removed"}},
		"changed by another":   {[]thread.Event{read(1, "a\n"), edit(2, "a", "x"), with(edit(3, "y", "b"), from("y\n"))}, []string{aToB, "something that"}},
		"another, afterwards":  {[]thread.Event{read(1, "a\n"), edit(2, "a", "b"), read(3, "z\n")}, []string{aToB}},
		"rewound":              {[]thread.Event{read(1, "a\n"), with(edit(2, "a", "b"), abandoned)}, []string{aToB, "this turn was rewound"}},
	} {
		stores := catalogOf(t, in("a", c.events...))
		changes, err := Diff(t.Context(), stores, stores.All(t.Context())[0], nil, Query{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, change := range changes {
			for mark, is := range map[string]bool{"created": change.Created, "deleted": change.Deleted, "moved": change.OldPath != ""} {
				if is {
					got = append(got, mark)
				}
			}
			got = append(append(got, change.Patches...), change.Fragments...)
			for _, doubt := range change.Doubts {
				got = append(got, doubt.Reason)
			}
		}
		same := len(got) == len(c.want)
		for i := 0; same && i < len(got); i++ {
			same = strings.HasPrefix(got[i], c.want[i])
		}
		if !same {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBlameLine(t *testing.T) {
	answer := with(call(5, thread.Ask), func(e *thread.Event) { e.Tool.UserWords = "Per tenant" })
	stores := catalogOf(t,
		in("a", prompt(1, "Add a cart to the shop"), with(edit(2, "old()", "old()\nfirst()\nsecond()"), from("old()\n"))),
		in("b", prompt(3, "Limit the size of a cart"), prompt(4, "go on"), answer, edit(6, "second()", "limited()\nthird()")),
		in("c", prompt(7, "Count what is in it"), hunks(8, "@@\n nowhere\n+counted()\n")),
	)
	edited := "mine()\nold()\nfirst()\ncounted()\nlimited()\nthird()\n"
	for _, c := range []struct {
		line   int
		onDisk *string
		want   string
	}{
		{1, nil, "old()"},
		{2, nil, "first()|a#2|Add a cart to the shop"},
		{4, nil, "third()|b#4|Limit the size of a cart|Per tenant"},
		{5, nil, file + " has 4 lines, so there is no line 5."},
		{1, &edited, "mine()"},
		{3, &edited, "first()|a#2|Add a cart to the shop"},
		{4, &edited, "counted()|by text|c#2|Count what is in it"},
	} {
		line, err := BlameLine(t.Context(), stores, catalog.Filter{}, Query{Paths: []string{file}}, c.line, c.onDisk)
		var got []string
		if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, line.Text)
			if line.ByText {
				got = append(got, "by text")
			}
			if line.Op != nil {
				got = append(got, plain(line.Op.Address))
			}
			for _, words := range line.Words {
				got = append(got, words.Text)
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("line %d: got %q, want %q", c.line, got, c.want)
		}
	}
}
