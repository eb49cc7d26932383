// Package thread is the model that every agent's transcript is read into: sessions, their
// numbered events, and the rebuilding of order, branches and links. It does no I/O.
package thread

import "time"

// Kind says what an event is. The zero Kind is Extra, which is hidden unless asked for.
type Kind uint8

// The kinds of event.
const (
	Extra      Kind = iota // attachments, injected context, system and unknown records
	Message                // what the person typed or the model said
	ToolCall               // a call with its result
	Compaction             // a summary that replaced the context
	Notice                 // something that happened to the conversation; see the Notice names
	Thinking               // the model's reasoning
)

var kindNames = [...]string{"extra", "message", "tool", "compaction", "notice", "thinking"}

func (k Kind) String() string { return kindNames[k] }

// ParseKind is the inverse of Kind.String.
func ParseKind(name string) (Kind, bool) {
	for kind, known := range kindNames {
		if name == known {
			return Kind(kind), true
		}
	}
	return 0, false
}

// Role says who wrote a message. Other kinds of event have NoRole, except a command whose arguments
// are the person's request: that notice has the role User.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	User
	Assistant
)

func (r Role) String() string { return [...]string{"", "user", "assistant"}[r] }

// The names of Notice events.
const (
	NoticeNotification = "notification" // background work ended
	NoticeHandback     = "handback"     // another agent sent its report
	NoticeCommand      = "command"      // a slash command, or its output
	NoticeShell        = "shell"        // a shell line that the person ran; Text is the command
	NoticeShellOutput  = "shell_output" // what that line printed
	NoticeInterrupt    = "interrupt"
	NoticeAPIError     = "api_error"
)

// Origin is where an event is recorded. Line counts from 1, and is 0 in a database or document.
type Origin struct {
	Path string
	Line int
}

// An Event is one numbered step of a thread, decoded in full.
type Event struct {
	Ref  int // counts every event of the thread from 1, hidden and abandoned ones too
	Kind Kind
	Role Role
	Name string // of a tool, a notice or an extra
	// Text is the event's words without the client's wrappers, and empty for a tool call.
	// What is not text stands in it as a Placeholder.
	Text string
	// UUID is the client's id for the record. Copies of the event in forks share it where the
	// client allows, and unrelated events never do: leave out an id that is only a counter.
	UUID string
	// Birth stands in for UUID in telling copies, where a fork gives them new ids. With the event's
	// name and words it is equal for the copies.
	Birth      string
	Time       time.Time // zero if not recorded
	Origin     Origin
	Abandoned  bool   // its turn was rewound
	SideBranch bool   // a second writer's turn: not rewound, and not on the way to the last message
	Gap        bool   // records before it are missing
	Subagent   string // id of the subagent that it starts, addresses or reports on
	Workflow   *WorkflowLink
	Task       string // id of the background work that a call starts or a notification ends
	Status     string // how that work ended, on a notification
	Tool       *Tool  // set exactly when Kind is ToolCall
}

// Failed reports whether e is a tool call whose result is an error.
func (e *Event) Failed() bool {
	return e.Tool != nil && e.Tool.Result != nil && e.Tool.Result.Error
}

// UserWords returns what the person said in e: a prompt, an answer, or the reason for a refusal.
func (e *Event) UserWords() string {
	switch {
	case e.Tool != nil:
		return e.Tool.UserWords
	case e.Role == User:
		return e.Text
	}
	return ""
}

// A WorkflowLink ties a call or a notification to a workflow run.
type WorkflowLink struct {
	RunID, TaskID, Name, Summary, ScriptPath string
}

// FileOps returns the operations of e that took place, with their paths resolved against dir.
func (e *Event) FileOps(dir string) (ops []FileOp) {
	if e.Tool == nil {
		return nil
	}
	for _, op := range e.Tool.Files {
		if op.Path == "" || e.Failed() && !op.Applied {
			continue
		}
		op.Path = Resolve(op.Path, dir)
		if op.MovedTo != "" {
			op.MovedTo = Resolve(op.MovedTo, dir)
		}
		ops = append(ops, op)
	}
	return ops
}
