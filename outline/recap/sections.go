package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clew/outline"
	"clew/outline/outcome"
	"clew/thread"
)

// How many items the sections hold at most, and how long their texts are, in characters.
const (
	taskLength   = 6000
	mostFailures = 12
	mostSteps    = 10
	mostReplies  = 3
	labelLength  = 160
	stepLength   = 100
)

// New finds what a recap of a thread can hold. Rewound turns and extras, which is what a hook's
// output is, are no part of it.
func New(t *thread.Thread, options Options) (*Recap, error) {
	r := &Recap{thread: t, options: options}
	said, calls, err := r.examine()
	if err != nil {
		return nil, err
	}
	task, err := r.taskTexts(said)
	if err != nil {
		return nil, err
	}
	plans, err := r.plans(said, calls)
	if err != nil {
		return nil, err
	}
	var pending []*candidate
	for _, fact := range calls.running {
		pending = append(pending, known(Item{Ref: fact.Ref, Label: thread.OneLine(fact.Text, labelLength)}))
	}
	step := func(e *thread.Event) Item { return r.step(e, calls.report) }
	isStep := func(ref int, e *thread.Entry) bool {
		return e.Kind == thread.ToolCall && calls.report.PartOf(ref) == 0 || e.Kind == thread.Notice && e.Name != thread.NoticeCommand
	}
	replies := r.newest(mostReplies, func(_ int, e *thread.Entry) bool { return isReply(e) }, verbatim)
	if len(replies) > 0 {
		replies[0].weight = 5
	}
	r.sections = []*pool{
		{name: Words, share: 26, least: labelLength, candidates: said.words(calls.words), unreadBefore: calls.unread[failing]},
		{name: Opening, share: 14, longest: taskLength, candidates: task},
		{name: Summary, share: 45, candidates: r.summary()},
		{name: Plan, share: 16, least: labelLength + leastText, candidates: plans},
		{name: Files, share: 8, candidates: calls.fileItems(), unreadBefore: calls.unread[changing]},
		{name: Failures, share: 8, least: labelLength, most: mostFailures, candidates: r.failureItems(calls), unreadBefore: calls.unjudged},
		{name: Refusals, share: 3, candidates: calls.refusals},
		{name: Pending, share: 3, candidates: pending, unreadBefore: calls.unjudged},
		{name: Steps, share: 10, candidates: r.newest(mostSteps, isStep, step)},
		{name: Replies, share: 14, least: leastText, candidates: replies},
	}
	return r, nil
}

func isReply(e *thread.Entry) bool { return e.Kind == thread.Message && e.Role == thread.Assistant }

func verbatim(e *thread.Event) Item { return Item{Ref: e.Ref, Text: strings.TrimSpace(e.Text)} }

func known(item Item) *candidate { return &candidate{Item: item, weight: 1} }

func later(ref int, describe func(*thread.Event) Item) *candidate {
	return &candidate{Item: Item{Ref: ref}, describe: describe, weight: 1}
}

func (r *Recap) newest(n int, is func(ref int, e *thread.Entry) bool, describe func(*thread.Event) Item) (found []*candidate) {
	for ref := r.thread.Len(); ref > 0 && len(found) < n; ref-- {
		if entry := r.thread.Entry(ref); !entry.Abandoned && is(ref, entry) {
			found = append(found, later(ref, describe))
		}
	}
	return found
}

// summary returns the latest summary, unless the reader has it.
func (r *Recap) summary() []*candidate {
	if r.options.HasSummary {
		return nil
	}
	isSummary := func(_ int, e *thread.Entry) bool { return e.Kind == thread.Compaction }
	found := r.newest(1, isSummary, func(e *thread.Event) Item {
		item := verbatim(e)
		isWork := func(e thread.Entry) bool { return e.Kind == thread.ToolCall || isReply(&e) }
		if item.Text == "" {
			item.Label = "(no summary recorded)"
		} else if slices.ContainsFunc(r.thread.Entries[e.Ref:], isWork) {
			item.Label = fmt.Sprintf("as things stood then; the work went on to #%d", r.thread.Len())
		}
		return item
	})
	for _, c := range found {
		c.isSummary = true
	}
	return found
}

// plans returns the latest to-do list and the latest plan, each with the request that it answered.
// One that later requests have overtaken is kept short, lest finished work be taken for pending.
func (r *Recap) plans(said *requests, calls *survey) (found []*candidate, err error) {
	for _, e := range []*thread.Event{calls.todos, calls.plan} {
		if e == nil {
			continue
		}
		c := known(Item{Ref: e.Ref, Label: thread.JoinNonEmpty(" ", "plan", outline.RowOf(e, r.options.Dirs).Mark), Text: strings.TrimSpace(e.Tool.Plan)})
		if e == calls.todos {
			c.Label, c.Text = checklist(e.Tool.Todos)
		}
		request, after := said.before(e.Ref)
		if request > 0 {
			prompt, err := r.thread.Load(request, thread.Plain)
			if err != nil {
				return nil, err
			}
			c.Label += fmt.Sprintf(`, for #%d "%s"`, request, thread.OneLine(OwnWords(prompt.Text), labelLength/3))
		}
		c.weight = 3
		if e.Ref < said.taskRef() {
			c.Label += "; the user has asked for more since (" + thread.Plural(after, "prompt") + ")"
			c.weight, c.longest = 1, 6*leastText
		}
		if last := calls.report.LastCommit(); last != nil && last.Ref > e.Ref {
			c.Label += fmt.Sprintf("; work was committed after it, at #%d", last.Ref)
		}
		found = append(found, c)
	}
	return found, nil
}

// checklist gives a list that is all done only its label.
func checklist(todos []thread.TodoItem) (label, text string) {
	lines, done := make([]string, len(todos)), 0
	for i, todo := range todos {
		switch {
		case todo.Done:
			lines[i] = "[x] " + todo.Text
			done++
		case todo.Active:
			lines[i] = "[ ] " + todo.Text + " (in progress)"
		default:
			lines[i] = "[ ] " + todo.Text
		}
	}
	if done == len(todos) {
		lines = nil
	}
	return fmt.Sprintf("to-do list, %d/%d done", done, len(todos)), strings.Join(lines, "\n")
}

// step describes a call by how it came out in the end, which a later poll or a pipe may have hidden.
func (r *Recap) step(e *thread.Event, report *outcome.Report) Item {
	item := Item{Ref: e.Ref, Label: thread.OneLine(callLabel(e, r.options.Dirs), stepLength)}
	call := report.At(cmp.Or(report.PartOf(e.Ref), e.Ref))
	switch {
	case call == nil || e.Tool == nil || e.Tool.Result == nil || e.Tool.Denied:
		row := outline.RowOf(e, r.options.Dirs)
		item.Outcome = row.Mark + " " + row.Outcome
	case call.Status == outcome.Failed:
		item.Outcome = "[error] " + failureOf(call)
	case len(call.Commits) > 0:
		item.Outcome = "[committed] " + call.Commits[len(call.Commits)-1].Hash
	case call.Status != outcome.Passed || len(call.Checks) > 0:
		item.Outcome = "[" + string(call.Status) + "]"
	}
	if call != nil && call.Ref != e.Ref && e.Tool != nil {
		item.Label = fmt.Sprintf("polled #%d: %s", call.Ref, r.commandLine(call))
	}
	item.Outcome = thread.OneLine(item.Outcome, labelLength)
	return item
}

// callLabel says in one line what a call or a notice is.
func callLabel(e *thread.Event, dirs outline.Dirs) string {
	text := e.Text
	if e.Tool != nil {
		text = outline.Preview(e, dirs)
	}
	return thread.OneLine(thread.ShortToolName(outline.Label(e))+": "+thread.OneLine(text, labelLength), labelLength)
}
