package claude

import (
	"slices"

	"clew/thread"
)

// A prompt typed while the agent works is put in a queue. If it is then taken into the running
// turn, it is recorded as a "remove" row, as a queued_command attachment, as a user record, or as
// several of these. The first makes the event, and a later one only stands in for it.

// queueLimit bounds how many prompts are remembered. No person types as many in one turn.
const queueLimit = 256

type queue struct {
	waiting []queuedPrompt
	stale   int // how many of them were typed before the current turn
	taken   []takenPrompt
	// answered says that the model has spoken since a prompt was last taken.
	answered bool
}

type queuedPrompt struct {
	item      item
	blockSpan blockSpan
}

type takenPrompt struct {
	text  uint64
	id    uint32
	event int32
	forms uint16 // a bit for each kind of record that has shown it
}

func (a *assembler) addQueueRow(it *item, at blockSpan) {
	q := &a.queue
	if it.flags&enqueued != 0 {
		if len(q.waiting) == queueLimit {
			q.drop(0)
		}
		q.waiting = append(q.waiting, queuedPrompt{*it, at})
		a.chain.Enqueue(it.key)
		return
	}
	left := queuedPrompt{*it, at}
	if i := q.leaving(it); i >= 0 {
		if it.form == emptyQueueRow {
			left = q.waiting[i]
		}
		q.drop(i)
	}
	if it.flags&absorbed == 0 || left.item.form == emptyQueueRow || left.item.form == silent {
		return
	}
	a.chain.Withdraw(left.item.key)
	taken := left.item
	taken.name, taken.flags = it.name, taken.flags|absorbed
	if !a.repeatsTakenPrompt(&taken, left.blockSpan) {
		a.addEvent(&taken, left.blockSpan)
	}
}

// leaving returns the index of the waiting prompt that a row takes out, or -1. A row without text
// means the first of this turn, since a client that was killed leaves older ones behind.
func (q *queue) leaving(row *item) int {
	if row.form != emptyQueueRow {
		return slices.IndexFunc(q.waiting, func(w queuedPrompt) bool { return w.item.key == row.key })
	}
	return min(q.stale, len(q.waiting)-1)
}

func (q *queue) drop(i int) {
	q.waiting = slices.Delete(q.waiting, i, i+1)
	if i < q.stale {
		q.stale--
	}
}

// repeatsTakenPrompt reports whether a prompt is another form of one that has its event. If not,
// the caller gives it the next event.
func (a *assembler) repeatsTakenPrompt(it *item, at blockSpan) bool {
	q := &a.queue
	id, isTurn := it.name, it.flags&absorbed == 0
	if isTurn {
		id = uint32(it.id)
	}
	for i := range q.taken {
		t := &q.taken[i]
		sameText := t.text == it.key && (isTurn && !q.answered || !isTurn && (id == 0 || t.id == 0))
		if t.forms&(1<<it.kind) != 0 || !sameText && (id == 0 || id != t.id) {
			continue
		}
		// A record of the chain has the pictures and the id that a queue row lacks.
		t.forms |= 1 << it.kind
		if it.kind != queueRecord && it.form != silent {
			a.setEvent(t.event, it, at)
		}
		return true
	}
	switch {
	case isTurn && it.link == thread.Prompt:
		q.taken, q.stale = q.taken[:0], len(q.waiting)
	case it.form != silent:
		if len(q.taken) == queueLimit {
			q.taken = slices.Delete(q.taken, 0, 1)
		}
		q.taken, q.answered = append(q.taken, takenPrompt{it.key, id, int32(len(a.entries)), 1 << it.kind}), false
	}
	return false
}
