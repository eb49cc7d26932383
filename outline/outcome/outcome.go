// Package outcome works out what the commands of a thread came to, for every agent and from the
// thread model alone.
//
// The exit code is not the outcome: a failure can exit 0 behind a pipe, a command can end in a later
// poll, and a fix is mostly shown by a command other than the one that failed. So a call is judged in
// stages. Its command line becomes steps (step.go, with what is known of tools in tools.go), its
// output becomes signs (signs.go), and both together give each step a verdict (judge.go). A failure
// gets a cause (cause.go), and is resolved by the first later step that covers it (resolve.go).
package outcome

import (
	"cmp"
	"slices"
	"time"
)

// Status is how a call ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Running Status = "running" // it outlived its call, and no end is recorded
	Stopped Status = "stopped" // refused, interrupted, cancelled or killed
	Unknown Status = "unknown" // no result is recorded
)

// Kind is what a check checks.
type Kind string

// The kinds of check. A type or syntax check is a Build.
const (
	Test  Kind = "test"
	Build Kind = "build"
	Lint  Kind = "lint"
)

// A Check is the verdict on all checks of one kind that a call ran.
type Check struct {
	Kind   Kind
	Status Status // Passed, Failed or Unknown
}

// A Commit is one that a call made. Hash is as git printed it, and empty if it printed none.
type Commit struct {
	Hash, Branch, Subject string
}

// A Call is a shell command, or a subagent that was started in the background, with its outcome.
type Call struct {
	Ref      int
	Time     time.Time
	Command  string // of a subagent, its task; cut if it is very long
	Spawn    bool   // it started a subagent or a workflow
	Probe    bool   // it only looks things up
	Subagent string // the id of that subagent, if known

	Status   Status
	ExitCode int    // 0 if none was recorded
	Hidden   bool   // it failed although it exited 0
	Harmless bool   // it failed as a probe does, whose miss is only an answer
	Cause    string // of a failure: at most CauseLength characters of its output

	Parts      []int // the refs of the polls, kills and notifications that belong to it
	EndRef     int   // the one of them that ended it
	ResolvedAt int   // the first later call that shows the same goal succeeding

	Checks  []Check
	Commits []Commit
}

// Open reports whether the call is a failure that matters and was not resolved.
func (c *Call) Open() bool { return c.Status == Failed && !c.Harmless && c.ResolvedAt == 0 }

// End returns the ref at which the call's outcome became known.
func (c *Call) End() int { return cmp.Or(c.EndRef, c.Ref) }

// A Report holds the outcomes of one thread. It does not need the thread to stay open.
type Report struct {
	Calls  []Call // in order of ref
	partOf map[int]int
}

// At returns the call with a ref, or nil.
func (r *Report) At(ref int) *Call {
	at, found := slices.BinarySearchFunc(r.Calls, ref, func(c Call, ref int) int { return c.Ref - ref })
	if !found {
		return nil
	}
	return &r.Calls[at]
}

// PartOf returns the ref of the call that a poll, a kill or a notification belongs to, or 0.
func (r *Report) PartOf(ref int) int { return r.partOf[ref] }

// LastCheck returns the latest call that shows a check of some kind passing or failing, or nil.
func (r *Report) LastCheck(kind Kind) (call *Call, passed bool) {
	for i := len(r.Calls) - 1; i >= 0; i-- {
		for _, check := range r.Calls[i].Checks {
			if check.Kind == kind && check.Status != Unknown {
				return &r.Calls[i], check.Status == Passed
			}
		}
	}
	return nil, false
}

// LastCommit returns the latest call that made a commit, or nil.
func (r *Report) LastCommit() *Call {
	for i := len(r.Calls) - 1; i >= 0; i-- {
		if len(r.Calls[i].Commits) > 0 {
			return &r.Calls[i]
		}
	}
	return nil
}
