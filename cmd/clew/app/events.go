package app

import (
	"clew/outline/outcome"
	"clew/thread"
)

// The words of Events.Role and Events.Kinds.
var (
	Roles = []string{"user", "assistant", "both"}
	Kinds = []string{"message", "tool", "compaction", "notice", "thinking", "extra"}
)

// Events selects events, alike in every request that shows or searches them.
type Events struct {
	Role          string
	Kinds         []string
	Tools         []string
	Errors        bool
	NoTools       bool
	NoCompactions bool
	// These are hidden unless they are switched on, or the output is to hold everything.
	Thinking, Extra, Abandoned Switch
}

func (e Events) selection(everything bool) thread.Selection {
	s := thread.Selection{
		Tools: e.Tools, Errors: e.Errors, NoTools: e.NoTools, NoCompactions: e.NoCompactions,
		AlsoFailed: func(call *thread.Event) bool { return outcome.OfEvent(call).Hidden },
		Thinking:   e.Thinking.Or(everything), Extra: e.Extra.Or(everything), Abandoned: e.Abandoned.Or(everything),
	}
	switch e.Role {
	case "user":
		s.Role = thread.User
	case "assistant":
		s.Role = thread.Assistant
	}
	for _, word := range e.Kinds {
		kind, _ := thread.ParseKind(word) // it is one of Kinds
		s.Kinds = append(s.Kinds, kind)
	}
	return s
}

// narrow reports whether they leave out events that are shown by default.
func (e Events) narrow() bool {
	return e.Role != "" || len(e.Kinds) > 0 || len(e.Tools) > 0 || e.Errors
}
