package thread

import (
	"encoding/json"
	"slices"
	"time"
)

// Action is what a tool does, in one vocabulary for all agents.
type Action uint8

// The actions.
const (
	Other Action = iota
	Read
	Edit // changes or deletes files, by replacement or patch
	Write
	Shell
	Search // files or the web
	Spawn  // starts a subagent or a workflow
	Todo   // sets the to-do list
	Plan   // presents a plan for approval
	Ask    // puts a question to the person
)

func (a Action) String() string {
	return [...]string{"other", "read", "edit", "write", "shell", "search", "spawn", "todo", "plan", "ask"}[a]
}

// A Tool is a call and its result. Beside the recorded input it holds what views need from it,
// so that no view knows an agent's parameter names.
type Tool struct {
	CallID string
	Input  json.RawMessage // valid JSON; a string where the client records free text
	Action Action
	Result *Result // nil if none was recorded

	Subject    string   // what the call is about, where Command and Files do not say: a pattern, a URL, a task, a question
	Command    string   // the shell commands that it ran, one after another on separate lines
	Dir        string   // where Command starts, if the call names a directory
	Files      []FileOp // the operations that it attempted; they took place unless Result is an error
	Todos      []TodoItem
	TodoChange *TodoChange // where a client keeps its to-do list one item at a time
	Plan       string
	Background bool   // the work goes on after the result; Event.Task names it
	Denied     bool   // the person refused it; the result is then an error
	UserWords  string // the person's answer, or their reason for refusing

	Late     *Result   // how a command that outlived Result ended, where the client records that in no later event
	Followup *Followup // set if the call only polls, feeds or kills earlier work
}

// A Result is what a call returned.
type Result struct {
	Text     string
	Error    bool      // the client says so, or a command exited non-zero
	ExitCode int       // 0 if none was recorded
	Time     time.Time // zero if not recorded
	Preview  bool      // Text is only the head of an output that Spilled loads whole
}

// A TodoItem is one line of a to-do list.
type TodoItem struct {
	Text         string
	Active, Done bool
}

// A TodoChange adds an item to the to-do list, or gives one a new state.
type TodoChange struct {
	ID string
	TodoItem
	Added, Removed bool
}

// Op is the kind of a file operation.
type Op string

// The file operations.
const (
	OpRead   Op = "read"
	OpEdit   Op = "edit"
	OpWrite  Op = "write"
	OpDelete Op = "delete"
)

// A FileOp is one operation of a call on one file.
type FileOp struct {
	Path            string // as recorded; if relative, to the session's directory
	Op              Op
	FromLine, Lines int    // the part that a read asked for; 0 where it named none
	MovedTo         string // the new path, if an edit also renames the file
	Applied         bool   // it took place even though another part of the call failed

	// The rest may be left out unless the event is loaded with FileContent.
	Before       *string       // the whole file before an edit
	Content      *string       // what a write wrote or a read saw, without line numbers
	Partial      bool          // Content may not be the whole file, byte for byte
	Replacements []Replacement // applied in order
	Hunks        string        // the "@@" sections of a unified diff or of an apply_patch update
}

// A Replacement turns the one occurrence of Old, or all of them, into New.
type Replacement struct {
	Old, New string
	All      bool
}

// Rewritten returns a copy of the operation with each text of the file put through rewrite.
func (op FileOp) Rewritten(rewrite func(string) string) FileOp {
	op.Hunks = rewrite(op.Hunks)
	if op.Before != nil {
		op.Before = new(rewrite(*op.Before))
	}
	if op.Content != nil {
		op.Content = new(rewrite(*op.Content))
	}
	op.Replacements = slices.Clone(op.Replacements)
	for i := range op.Replacements {
		r := &op.Replacements[i]
		r.Old, r.New = rewrite(r.Old), rewrite(r.New)
	}
	return op
}
