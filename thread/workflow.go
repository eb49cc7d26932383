package thread

import (
	"encoding/json"
	"time"
)

// A Run is a workflow run: a script that starts agents in phases.
type Run struct {
	ID, Name, Summary, Status string
	Launches                  []Launch
	ScriptPath, Snapshot      string
	Error                     string
	Result                    json.RawMessage
	Totals                    Totals
	Phases                    []Phase
}

// A Launch is one start or resumption of a run. NoticeRef is 0 until it has reported back.
type Launch struct {
	Ref          int
	TaskID       string
	NoticeRef    int
	NoticeStatus string
}

// A Phase is a stage of a run. Agents outside any stage have a phase with no title.
type Phase struct {
	Title  string
	Agents []RunAgent
}

// A RunAgent is a subagent as its workflow run describes it.
type RunAgent struct {
	ID, Label, Model, State, Result string
	Totals                          Totals
}

// Totals is the work of a run or an agent. What was not recorded is nil.
type Totals struct {
	Tokens, ToolCalls *int64
	Duration          *time.Duration
}
