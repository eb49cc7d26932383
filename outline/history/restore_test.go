package history

import (
	"fmt"
	"strings"
	"testing"

	"clew/reader/catalog"
	"clew/thread"
	"clew/thread/patch"
)

// restored returns the text, and then "exact" or each doubt, and whether the file is gone.
func restored(t *testing.T, end Point, sessions ...*session) string {
	f, err := Restore(t.Context(), catalogOf(t, sessions...), Query{Paths: []string{file}}, end)
	if err != nil {
		t.Fatal(err)
	}
	if len(f.Versions) == 0 || !f.Last().Known {
		return fmt.Sprint("unknown after ", len(f.Versions))
	}
	parts := []string{f.Text}
	if f.Last().Exact() {
		parts = append(parts, "exact")
	}
	if f.Last().Gone != "" {
		parts = append(parts, "gone")
	}
	for _, doubt := range f.Last().Doubts {
		parts = append(parts, plain(doubt.Address)+" "+doubt.Reason)
	}
	return strings.Join(parts, "|")
}

func TestRestore(t *testing.T) {
	one := func(events ...thread.Event) []*session { return []*session{in("a", events...)} }
	moved := func(at int, from, to string) thread.Event {
		return do(at, thread.FileOp{Op: thread.OpEdit, Path: from, MovedTo: to})
	}
	untimed := func(e *thread.Event) { e.Time, e.Tool.Result = thread.Event{}.Time, &thread.Result{} }
	const other = "src/old.go"
	// A want that ends in "…" gives only the start of the last doubt.
	for name, c := range map[string]struct {
		sessions []*session
		want     string
	}{
		"write and edit":         {one(write(1, "a\nb"), edit(2, "b", "c")), "a\nc|exact"},
		"empty file":             {one(write(1, "")), "|exact"},
		"failed edit":            {one(write(1, "a"), with(edit(2, "a", "b"), failed)), "a|exact"},
		"edit of the unknown":    {one(edit(1, "a", "b")), "unknown after 1"},
		"edit that creates":      {one(edit(1, "", "b")), "b|exact"},
		"recorded original wins": {one(write(1, "a"), with(edit(2, "x", "y"), from("a x"))), "a y|exact"},
		"edit that misses":       {one(write(1, "a"), edit(2, "x", "y")), "a|a#2 the edit " + patch.DoesNotApply},
		"edit that fits twice":   {one(write(1, "a a"), edit(2, "a", "b")), "b a|a#2 the edit " + patch.IsAmbiguous},
		"edit not recorded":      {one(write(1, "a"), do(2, thread.FileOp{Op: thread.OpEdit})), "a|a#2 what the edit changed…"},
		"write not recorded":     {one(write(1, "a"), do(2, thread.FileOp{Op: thread.OpWrite})), "a|a#2 what the write wrote…"},
		"no result":              {one(with(write(1, "a"), func(e *thread.Event) { e.Tool.Result = nil })), "a|a#1 the write has no recorded result…"},
		"whole read heals":       {one(write(1, "a"), edit(2, "x", "y"), read(3, "a y")), "a y|exact"},
		"read of other bytes":    {one(read(1, "caf\ufffd")), "caf\ufffd|a#1 the text has U+FFFD…"},

		"part read":            {one(glimpse(1, 5, 1, "e\n")), "e\n|a#1 only a part was read, from line 5"},
		"parts are joined":     {one(glimpse(1, 1, 2, "a\nb"), glimpse(2, 3, 2, "c\nd")), "a\nb\nc\nd|a#1 only a part was read, from line 1"},
		"part that agrees":     {one(write(1, "a\nb\nc"), glimpse(2, 2, 1, "b\n")), "a\nb\nc|exact"},
		"part at other lines":  {one(write(1, "a\nb\nc"), glimpse(2, 3, 1, "b\n")), "a\nb\nc|a#2 a read of part of it shows other text…"},
		"listing that agrees":  {one(write(1, "a\nb"), glimpse(2, 0, 0, "a\nb\n")), "a\nb|exact"},
		"listing that differs": {one(write(1, "a\nb"), glimpse(2, 0, 0, "a\nc\n")), "a\nc\n|a#2 it is known from a read…"},
		"listing that shrank":  {one(write(1, "aaa\nb\n"), glimpse(2, 0, 0, "aaa\n")), "aaa\n|a#2 it is known from a read…"},

		"CRLF shown as LF":    {one(write(1, "\ufeffa\r\nb\r\n"), read(2, "a\nb\n"), edit(3, "b", "c")), "\ufeffa\r\nc\r\n|exact"},
		"CRLF edited with LF": {one(write(1, "a\r\nb\r\n"), edit(2, "a\nb", "c\nd")), "c\r\nd\r\n|a#2 the edit " + patch.MayMixEnds},
		"CRLF, then changed":  {one(write(1, "a\r\n"), read(2, "b\n")), "b\n|a#2 the file had carriage returns…"},

		"command after":         {one(write(1, "a"), ran(2, "sed -i s/a/b/ src/cart.go")), "a|a#2 the command `sed -i s/a/b/ src/cart.go` may have changed it"},
		"failed command":        {one(write(1, "a"), with(ran(2, "gofmt -w . && false"), failed)), "a|a#2 the command…"},
		"refused command":       {one(write(1, "a"), with(ran(2, "gofmt -w ."), func(e *thread.Event) { e.Tool.Denied = true })), "a|exact"},
		"command before":        {one(ran(1, "gofmt -w ."), write(2, "a"), ran(3, "go test ./...")), "a|exact"},
		"person's shell line":   {one(write(1, "a"), thread.Event{Kind: thread.Notice, Name: thread.NoticeShell, Text: "git stash", Time: second(2)}), "a|a#2 the command `git stash`…"},
		"another's command":     {[]*session{in("a", write(1, "a")), in("b", ran(2, "git reset --hard"))}, "a|b#1 the command…"},
		"another project's":     {[]*session{in("a", write(1, "a")), {id: "b", dir: "/work/blog", events: []thread.Event{ran(2, "git reset --hard; rm cart.go")}}}, "a|exact"},
		"removed by a command":  {one(write(1, "a"), ran(2, "rm -r src")), "a|exact|gone"},
		"edited once removed":   {one(write(1, "a"), ran(2, "rm -r src"), edit(3, "a", "b")), "b|a#3 it was edited after it may have been removed…"},
		"deleted":               {one(write(1, "a"), do(2, thread.FileOp{Op: thread.OpDelete})), "a|exact|gone"},
		"deleted with its text": {one(with(do(1, thread.FileOp{Op: thread.OpDelete}), from("z"))), "z|exact|gone"},
		"moved here":            {one(write(1, "z"), with(write(2, "a"), on(other)), moved(3, other, file), edit(4, "a", "b")), "b|exact"},
		"moved from unknown":    {one(write(1, "z"), moved(2, other, file)), "unknown after 2"},
		"moved away":            {one(write(1, "a"), moved(2, file, other)), "a|exact|gone"},
		"moved there and back":  {one(write(1, "a"), moved(2, file, other), with(edit(3, "a", "b"), on(other)), moved(4, other, file)), "b|exact"},

		"rewound":             {one(write(1, "a"), with(edit(2, "a", "b"), abandoned), prompt(3, "no")), "b|a#3 a turn that changed it was rewound…"},
		"rewound at the end":  {one(write(1, "a"), with(edit(2, "a", "b"), abandoned)), "b|a#2 a turn that changed it was rewound…"},
		"rewound, then known": {one(write(1, "a"), with(edit(2, "a", "b"), abandoned), prompt(3, "no"), with(edit(4, "a", "c"), from("a"))), "c|exact"},
		"rewound subagent": {[]*session{{
			id: "a", events: []thread.Event{with(spawn(1, "s"), abandoned), prompt(3, "no")}, subagents: map[string][]thread.Event{"s": {write(2, "a")}},
		}}, "a|a#2 a turn that changed it was rewound…"},
		"fork repeats an edit": {[]*session{
			in("a", with(write(1, "a"), copied), with(edit(2, "a", "a+"), copied)),
			{id: "b", forkedFrom: "a", events: []thread.Event{with(write(1, "a"), copied), with(edit(2, "a", "a+"), copied), edit(3, "+", "+b")}},
		}, "a+b|exact"},
		"same edit made twice": {[]*session{in("a", write(1, "a"), edit(2, "a", "a+")), in("b", edit(3, "a", "a+"))}, "a++|exact"},
		"interleaved": {[]*session{
			{id: "a", events: []thread.Event{write(1, "1"), edit(4, "3", "4")}, subagents: map[string][]thread.Event{"s": {edit(3, "2", "3")}}},
			in("b", edit(2, "1", "2"), edit(5, "4", "5")),
		}, "5|exact"},
		"overlapping": {[]*session{
			in("a", with(write(1, "a"), func(e *thread.Event) { e.Tool.Result.Time = second(3) })), in("b", write(2, "b")),
		}, "a|a#1 whether this came before or after…"},
		"without times":      {[]*session{in("a", with(write(1, "a"), untimed)), in("b", write(2, "b"))}, "b|b#1 whether this came before or after…"},
		"one thread untimed": {one(with(write(1, "a"), untimed), with(edit(2, "a", "b"), untimed)), "b|exact"},
		"gap":                {one(write(1, "a"), with(prompt(2, "go"), func(e *thread.Event) { e.Gap = true })), "a|a#2 records before this are missing…"},
		"damage":             {[]*session{{id: "a", events: []thread.Event{write(1, "a")}, warnings: []thread.Warning{{Code: thread.WarnDamaged}}}}, "a|a#1 records before this are missing…"},
	} {
		got := restored(t, Point{}, c.sessions...)
		if start, cut := strings.CutSuffix(c.want, "…"); got != c.want && (!cut || !strings.HasPrefix(got, start) || strings.Contains(got[len(start):], "|")) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRestoreAtAPoint(t *testing.T) {
	sessions := []*session{
		in("a", prompt(0, "go"), with(write(1, "1"), copied), prompt(3, "more"), with(edit(4, "2", "3"), abandoned), prompt(5, "no")),
		{id: "b", dir: "/work", events: []thread.Event{with(edit(2, "1", "2"), on(file))}},
		{id: "c", forkedFrom: "a", events: []thread.Event{with(write(1, "1"), copied)}},
	}
	at := func(id string, ref, time int) Point {
		return Point{Address: thread.Address{Session: thread.HexID(id), Ref: ref}, Time: second(time)}
	}
	for _, c := range []struct {
		end  Point
		want string
	}{
		{at("a", 1, 0), "unknown after 0"},
		{at("a", 2, 1), "1|exact"},
		{at("a", 3, 3), "2|exact"},
		{at("a", 4, 4), "3|exact"},
		{at("b", 0, 0), "2|exact"},
		{at("c", 1, 1), "1|exact"},
		{Point{Filter: catalog.Filter{Project: "/work"}}, "2|exact"},
		{Point{Filter: catalog.Filter{Until: second(2)}}, "1|exact"},
	} {
		if got := restored(t, c.end, sessions...); got != c.want {
			t.Errorf("at %s: got %q, want %q", plain(c.end.Address), got, c.want)
		}
	}
}
