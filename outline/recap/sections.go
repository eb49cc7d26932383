package recap

import (
	"cmp"
	"slices"
	"strings"

	"clew/outline"
	"clew/thread"
)

// How many items the sections hold at most, and how long their texts are, in characters.
const (
	mostOpeningCalls, openingLength = 4, 4000
	mostFailures, commandLength     = 12, 800
	mostSteps                       = 10
	mostReplies                     = 3
	labelLength                     = 160
)

// New finds what a recap of a thread can hold. Rewound turns and extras, which is what a
// hook's output is, are no part of it.
func New(t *thread.Thread, options Options) (*Recap, error) {
	r := &Recap{thread: t, options: options}
	calls, err := surveyCalls(t, options)
	if err != nil {
		return nil, err
	}
	words, err := r.words(calls.words)
	if err != nil {
		return nil, err
	}
	opening, err := r.opening()
	if err != nil {
		return nil, err
	}
	r.sections = []*pool{
		{name: Words, share: 34, candidates: words, unreadBefore: calls.unread[failing]},
		{name: Opening, share: 11, longest: openingLength, candidates: opening},
		{name: Summary, share: 4, least: itemFrame + labelLength/2, candidates: r.newest(1, isSummary, r.summary)},
		{name: Plan, share: 12, least: labelLength + leastText, candidates: calls.plans},
		{name: Files, share: 6, candidates: calls.files, unreadBefore: calls.unread[changing]},
		{name: Failures, share: 11, least: labelLength, most: mostFailures, longest: commandLength, candidates: calls.failures, unreadBefore: calls.unread[failing]},
		{name: Refusals, share: 4, longest: commandLength, candidates: calls.refusals},
		{name: Pending, share: 5, candidates: calls.pending, unreadBefore: max(calls.unread[reporting], calls.unread[running])},
		{name: Steps, share: 8, candidates: r.newest(mostSteps, isStep, r.step)},
		{name: Replies, share: 10, least: leastText, candidates: r.newest(mostReplies, isReply, verbatim)},
	}
	if replies := r.sections[len(r.sections)-1].candidates; len(replies) > 0 {
		replies[0].weight = 3
	}
	return r, nil
}

func isSummary(e *thread.Entry) bool { return e.Kind == thread.Compaction }
func isStep(e *thread.Entry) bool {
	return e.Kind == thread.ToolCall || e.Kind == thread.Notice && e.Name != thread.NoticeCommand
}

func isReply(e *thread.Entry) bool { return e.Kind == thread.Message && e.Role == thread.Assistant }

func verbatim(e *thread.Event) Item { return Item{Ref: e.Ref, Text: strings.TrimSpace(e.Text)} }

func known(item Item) *candidate { return &candidate{Item: item, weight: 1} }

func later(ref int, describe func(*thread.Event) Item) *candidate {
	return &candidate{Item: Item{Ref: ref}, describe: describe, weight: 1}
}

func (r *Recap) newest(n int, is func(*thread.Entry) bool, describe func(*thread.Event) Item) (found []*candidate) {
	for ref := r.thread.Len(); ref > 0 && len(found) < n; ref-- {
		if entry := r.thread.Entry(ref); !entry.Abandoned && is(entry) {
			found = append(found, later(ref, describe))
		}
	}
	return found
}

// words returns the prompts, the slash commands that began a turn, and what was said in calls.
// The first and the latest come first and get more room; the others follow from the newest back.
func (r *Recap) words(inCalls []*candidate) ([]*candidate, error) {
	var typed []*candidate
	answered := false // whether the model acts before anything else is typed
	for ref := r.thread.Len(); ref > 0; ref-- {
		switch entry := r.thread.Entry(ref); {
		case entry.Abandoned:
		case entry.Kind == thread.ToolCall || isReply(entry):
			answered = true
		case entry.IsPrompt():
			typed, answered = append(typed, later(ref, verbatim)), false
		case entry.Kind == thread.Notice && entry.Name == thread.NoticeCommand && answered:
			event, err := r.thread.Load(ref, thread.Plain)
			if err != nil {
				return nil, err
			}
			if answered = false; strings.HasPrefix(event.Text, "/") {
				typed = append(typed, known(verbatim(&event)))
			}
		}
	}
	var ends []*candidate
	if last := len(typed) - 1; last >= 0 {
		typed[0].weight, typed[last].weight = 3, 4
		ends, typed = slices.Compact([]*candidate{typed[last], typed[0]}), typed[min(1, last):last]
	}
	rest := slices.Concat(typed, inCalls)
	slices.SortFunc(rest, func(a, b *candidate) int { return cmp.Compare(b.Ref, a.Ref) })
	return append(ends, rest...), nil
}

// opening returns the first calls that brought something back, since a prompt often only says
// where the task is to be read.
func (r *Recap) opening() (found []*candidate, err error) {
	tried := 0
	for ref := 1; ref <= r.thread.Len() && len(found) < mostOpeningCalls && tried < 2*mostOpeningCalls; ref++ {
		entry := r.thread.Entry(ref)
		if entry.Kind != thread.ToolCall || entry.Abandoned {
			continue
		}
		if tried++; !slices.Contains([]thread.Action{thread.Read, thread.Shell, thread.Search, thread.Other}, entry.Action) {
			continue
		}
		event, err := r.thread.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		if result := event.Tool.Result; result != nil && !result.Error && !event.Tool.Background && strings.TrimSpace(result.Text) != "" && !strings.Contains(result.Text, Notice) {
			found = append(found, known(Item{Ref: ref, Label: callLabel(&event, r.options.Dirs), Text: strings.Trim(result.Text, "\r\n")}))
		}
	}
	if len(found) > 0 {
		found[0].weight = 2
	}
	return found, nil
}

// summary gives only a gist, since the reader has the summary as a rule, unless the thread begins
// with it and so holds no other word of what came before.
func (r *Recap) summary(e *thread.Event) Item {
	if e.Text != "" && !slices.ContainsFunc(r.thread.Entries[:e.Ref], func(e thread.Entry) bool { return e.Kind == thread.Message }) {
		return verbatim(e)
	}
	return Item{Ref: e.Ref, Label: thread.OneLine(outline.RowOf(e, r.options.Dirs).Preview, labelLength/2)}
}

func (r *Recap) step(e *thread.Event) Item {
	row := outline.RowOf(e, r.options.Dirs)
	return Item{Ref: e.Ref, Label: callLabel(e, r.options.Dirs), Outcome: thread.OneLine(row.Mark+" "+row.Outcome, labelLength)}
}

// callLabel says in one line what a call or a notice is.
func callLabel(e *thread.Event, dirs outline.Dirs) string {
	text := e.Text
	if e.Tool != nil {
		text = outline.Preview(e, dirs)
	}
	return thread.OneLine(thread.ShortToolName(outline.Label(e))+": "+thread.OneLine(text, labelLength), labelLength)
}
