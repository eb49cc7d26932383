package reader

import (
	"encoding/json"
	"iter"
)

// Calling says how to tell that a client started clew, and from which session.
type Calling struct {
	SessionVar string   // the variable in which its shells get the session's id
	Marks      []string // other variables that it sets in them
	MCPName    string   // how it introduces itself to an MCP server
	// Budget is the most tokens of one command's output that it is sure to pass on whole, where
	// that is less than the usual default.
	Budget int
	// Identify, if set, is asked in place of SessionVar.
	Identify func(Call) Identity
}

// Variables returns the names of all that the client sets in its shells.
func (c Calling) Variables() []string {
	if c.SessionVar == "" {
		return c.Marks
	}
	return append([]string{c.SessionVar}, c.Marks...)
}

// A Call is all that one request to clew shows of who made it.
type Call struct {
	Env Env
	// Parents yields the processes above clew's, nearest first, as far as the system shows them.
	// It may be nil.
	Parents iter.Seq[Process]
	MCP     *MCPCall // nil on the command line
}

// A Process is a running program, with the environment that it was started with.
type Process struct {
	ID  int
	Env Env
}

// An MCPCall is what the protocol tells of a tool call's origin.
type MCPCall struct {
	Client string          // clientInfo.name
	Meta   json.RawMessage // the call's _meta
}

// An Identity names a thread by the client's own ids. What the client does not tell is empty.
type Identity struct {
	Session  string // may be a subagent's, where the client counts those as sessions
	Subagent string
	// AnyThread says that the session's subagents call under its id too.
	AnyThread bool
	Dir       string // the project, where the client started clew somewhere else
}

// A HookKind is what a client's hook is run for.
type HookKind uint8

// The kinds of hook. Where no hook runs after a compaction, one notes it and a later one delivers.
const (
	HookIgnore     HookKind = iota
	HookRecap               // the model is to get the recap now
	HookResumed             // it is to get it if the thread was ever compacted
	HookCompacting          // a compaction begins, and this hook's output reaches nobody
	HookMayCompact          // the same, but only the transcript will show whether there was one
	HookDeliver             // output reaches the model: it gets the recap if one is owed
)

// A HookEvent is one run of a hook.
type HookEvent struct {
	Kind HookKind
	Identity
	Transcript string // of the session, if the client gives a sure one
	// Reply wraps a recap in the JSON that the client expects. It is nil for plain text.
	Reply func(recap string) any
}
