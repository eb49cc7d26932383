package codex

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"clew/reader/jsonl"
	"clew/thread"
)

// The client sends its own text in the user's role too, in wrappers of which no list is complete.
// But it echoes every typed prompt for the display, so where a file has echoes, they decide.

// goalTool is how the model sets a goal for itself.
const goalTool = "create_goal"

// pairingReach bounds how many records may lie between a prompt and its echo. As a rule none does.
const pairingReach = 16

// markInjected turns the user's messages that have no echo into extras. It spares those from before
// the client wrote any event, and one whose echo may be yet to come.
func markInjected(items []item) {
	if !holds(items, func(r *record) bool { return r.isPromptEcho() || r.kind == goalUpdate }) {
		return
	}
	var last *record // the latest echo, unless something was said since
	for i := range items {
		switch r := &items[i].Value; {
		case r.isPromptEcho() && last != nil && last.completed != r.completed:
			last = nil // one prompt, written as an old event and as a new one
		case r.isPromptEcho():
			last = r
			if prompt := echoedBy(items, i); prompt != nil {
				prompt.needsEcho = false
			}
		case r.isConversation():
			last = nil
		}
	}
	for i := startOfEvents(items); i < len(items)-1; i++ {
		if r := &items[i].Value; r.needsEcho {
			r.event, r.role, r.name = thread.Extra, thread.NoRole, "injected"
		}
	}
}

// echoedBy returns the message that the echo at an index repeats, or nil: the nearest with the same
// text, or else the nearest. Of two as near, the earlier wins.
func echoedBy(items []item, echo int) *record {
	var nearest *record
	open := [2]bool{true, true} // before and after
	for distance := 1; distance <= pairingReach; distance++ {
		for side, at := range [2]int{echo - distance, echo + distance} {
			open[side] = open[side] && at >= 0 && at < len(items) && !items[at].Value.isModelOutput()
			if !open[side] || !items[at].Value.needsEcho {
				continue
			}
			if items[at].Value.digest == items[echo].Value.digest {
				return &items[at].Value
			}
			if nearest == nil {
				nearest = &items[at].Value
			}
		}
	}
	return nearest
}

// startOfEvents returns the index from which a file was written by a client that records events.
// An older one may have begun it.
func startOfEvents(items []item) int {
	start := slices.IndexFunc(items, func(it item) bool {
		return it.Value.kind == echo || it.Value.kind == turnStart || it.Value.kind == goalUpdate
	})
	for start > 0 && !items[start-1].Value.isModelOutput() {
		start--
	}
	return start
}

func (r *record) isPromptEcho() bool { return r.kind == echo && r.role == thread.User }

func (r *record) isModelOutput() bool {
	return r.kind == toolCall || r.role == thread.Assistant || r.event == thread.Thinking
}

// digestOf hashes the start of a text, which is enough to tell a prompt from its neighbours.
func digestOf(text jsonl.Value) uint64 {
	escaped := text.Escaped()
	return xxhash.Sum64(escaped[:min(len(escaped), openingLength)])
}

// goals picks from the updates of a thread's goal those in which the person states a new one. The
// rest report progress, or a goal that the model set.
type goals struct {
	objective uint64
	byModel   bool
}

// isStated takes each record in turn.
func (g *goals) isStated(r *record) bool {
	switch {
	case r.kind == turnStart:
		g.byModel = false
	case r.kind == toolCall && r.name == goalTool:
		g.byModel = true
	case r.kind == goalUpdate:
		stated := r.digest != g.objective && !g.byModel
		g.objective, g.byModel = r.digest, false
		return stated
	}
	return false
}
