package thread

import "strings"

// A TaskState is how background work stands.
type TaskState uint8

// The states.
const (
	TaskRunning TaskState = iota // or nothing is said of it
	TaskCompleted
	TaskFailed
	TaskStopped
)

// ParseTaskState reads the word that a client has for a state.
func ParseTaskState(word string) TaskState {
	switch strings.ToLower(word) {
	case "completed", "complete", "done", "success", "succeeded", "finished", "exited", "idle", "shutdown":
		return TaskCompleted
	case "failed", "error", "errored":
		return TaskFailed
	case "killed", "stopped", "cancelled", "canceled", "interrupted", "aborted":
		return TaskStopped
	}
	return TaskRunning
}

// A Followup is a call that polls, feeds or kills work which an earlier call left running.
type Followup struct {
	Task     string    // the Event.Task or Event.Subagent of that call
	Acts     bool      // it feeds or kills, and is no mere poll
	State    TaskState // of the work, by this call's result
	ExitCode int       // of the work, if it has ended
}
