package outline

import (
	"slices"
	"strings"

	"clew/thread"
)

// bearingLength is how much of a prompt a bearing holds, in characters.
const bearingLength = 400

// A ContextLine is what the reader of a page needs to make sense of it, and its rows do not give.
type ContextLine struct {
	Name string // firstPrompt, latestPrompt, plan, todo or lastReply
	Ref  int
	Text string
}

// ContextLines returns the first and the latest prompt and the latest plan and to-do list, as of the
// end of a page, where the page leaves them out. The last 40 events of a working session rarely
// include a prompt.
func ContextLines(t *thread.Thread, page Page) ([]ContextLine, error) {
	if len(page.Refs) == 0 || page.OmittedBefore == 0 {
		return nil, nil
	}
	isPrompt := func(e thread.Entry) bool { return e.IsPrompt() && !e.Abandoned }
	end := t.Len()
	if page.OmittedAfter > 0 {
		end = page.Refs[len(page.Refs)-1]
	}
	latest := func(is func(thread.Entry) bool) int {
		ref := end
		for ref > 0 && !is(*t.Entry(ref)) {
			ref--
		}
		return ref
	}
	doing := func(action thread.Action) func(thread.Entry) bool {
		return func(e thread.Entry) bool { return e.Action == action && !e.Abandoned }
	}
	var bearings []ContextLine
	for _, b := range []ContextLine{
		{Name: "firstPrompt", Ref: slices.IndexFunc(t.Entries[:end], isPrompt) + 1},
		{Name: "latestPrompt", Ref: latest(isPrompt)},
		{Name: "plan", Ref: latest(doing(thread.Plan))},
		{Name: "todo", Ref: latest(doing(thread.Todo))},
	} {
		if _, onPage := slices.BinarySearch(page.Refs, b.Ref); b.Ref == 0 || onPage || len(bearings) > 0 && bearings[0].Ref == b.Ref {
			continue
		}
		event, err := t.Load(b.Ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		b.Text = event.Text
		if event.Tool != nil {
			row := RowOf(&event, Dirs{})
			b.Text = row.Preview + " " + row.Mark
		}
		b.Text = thread.OneLine(b.Text, bearingLength)
		bearings = append(bearings, b)
	}
	return withLastReply(bearings, t, page)
}

// withLastReply adds the end of a reply that closes the thread, if its row has no room for it:
// that is where an agent says what is still to do.
func withLastReply(bearings []ContextLine, t *thread.Thread, page Page) ([]ContextLine, error) {
	ref := page.Refs[len(page.Refs)-1]
	if page.OmittedAfter > 0 || t.Entry(ref).Role != thread.Assistant {
		return bearings, nil
	}
	event, err := t.Load(ref, thread.Plain)
	words := strings.Fields(thread.Shown(event.Text[max(len(event.Text)-8*bearingLength, 0):]))
	reply := []rune(strings.Join(words, " "))
	if err != nil || len(reply) <= gistLength/2 {
		return bearings, err
	}
	if len(reply) > bearingLength {
		reply = append([]rune("…"), reply[len(reply)-bearingLength+1:]...)
	}
	return append(bearings, ContextLine{"lastReply", ref, string(reply)}), nil
}
