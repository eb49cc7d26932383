package codex

import "clew/thread"

// neededEchoes marks the display's copies of messages that the file has in no other form: all of
// them if it has no message items, and else those of each turn that has none, prompt included.
func neededEchoes(items []item) []bool {
	needed := make([]bool, len(items))
	if !holds(items, (*record).isMessageItem) {
		markEchoes(items, needed)
		return needed
	}
	start := -1 // of a turn that has shown only echoes
	prompted, answered := false, false
	endTurn := func(end int) {
		if start >= 0 {
			markEchoes(items[start:end], needed[start:end])
		}
		start, answered = -1, false
	}
	for i := range items {
		r := &items[i].Value
		if answered && (r.isPrompt() || r.kind == turnStart) {
			endTurn(i)
		}
		switch {
		case r.isMessageItem():
			start, prompted = -1, r.role == thread.User
		case r.name == thread.NoticeCommand && r.event == thread.Notice:
			prompted = true // the echo after the request for a review is the reviewer's task
		case r.kind != echo:
		case r.role != thread.User:
			prompted, answered = false, true
		case !prompted && start < 0:
			start = i
		}
	}
	endTurn(len(items))
	return needed
}

// markEchoes marks each message once, though it is written as an old event and as a new one.
func markEchoes(items []item, needed []bool) {
	var last *record
	for i := range items {
		r := &items[i].Value
		switch {
		case r.kind == echo && (last == nil || last.role != r.role || last.completed == r.completed):
			needed[i], last = true, r
		case r.isConversation():
			last = nil
		}
	}
}

func (r *record) isMessageItem() bool { return r.kind == textEvent && r.event == thread.Message }
