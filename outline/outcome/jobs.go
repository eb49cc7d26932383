package outcome

import (
	"cmp"
	"strings"

	"clew/thread"
)

// A job is a call that outlived its result.
type job struct {
	index  int // in the report
	steps  []step
	output string
	polled bool // its output was asked for, and is not only in a file
	judged bool // its outcome was known before the event that ends it
	over   bool
}

// takeKills ends the commands that a script killed by name.
func (f *follower) takeKills(ref int, steps []step) {
	for i := range steps {
		s := &steps[i]
		if s.name != "pkill" && s.name != "killall" || len(s.args) == 0 || s.args[len(s.args)-1] == "" {
			continue
		}
		for _, j := range f.jobs {
			if !j.over && !j.judged && j.steps != nil && strings.Contains(f.report.Calls[j.index].Command, s.args[len(s.args)-1]) {
				f.end(j, ref, thread.TaskStopped, 0)
			}
		}
	}
}

func (f *follower) start(e *thread.Event, steps []step) {
	j := &job{index: len(f.report.Calls) - 1, steps: steps}
	call := &f.report.Calls[j.index]
	call.Status = Running
	if steps != nil {
		j.add(e.Tool.Result.Text)
		call.Checks = pendingChecks(steps)
		call.Commits = commitsOf(steps, j.output, nil)
	}
	if !e.Tool.Background {
		call.Status = Unknown // the reader knows that it is over, and a poll may yet say how
	}
	if late := e.Tool.Late; late != nil {
		stopped := isSignal(late.ExitCode) || late.ExitCode < 0
		f.finish(j.index, steps, ending{output: late.Text, exitCode: late.ExitCode, failed: late.Error, stopped: stopped})
		j.judged = true
	}
	for _, id := range [...]string{e.Task, e.Subagent} {
		if id != "" {
			f.jobs[id] = j
		}
	}
}

func (j *job) add(output string) {
	j.output += "\n" + output
	if len(j.output) > 2*maxJobOutput {
		j.output = j.output[:maxJobOutput] + "\n" + j.output[len(j.output)-maxJobOutput/2:]
	}
}

// attach notes that an event belongs to a job, and reports whether that is still under way.
func (f *follower) attach(j *job, ref int) bool {
	if j == nil {
		return false
	}
	call := &f.report.Calls[j.index]
	call.Parts = append(call.Parts, ref)
	f.report.partOf[ref] = call.Ref
	return !j.over
}

func (f *follower) takeFollowup(e *thread.Event) {
	followup := e.Tool.Followup
	j := f.jobs[followup.Task]
	if !f.attach(j, e.Ref) || e.Tool.Result == nil {
		return
	}
	j.add(e.Tool.Result.Text)
	j.polled = followup.State != thread.TaskRunning
	if followup.State != thread.TaskRunning {
		f.end(j, e.Ref, followup.State, followup.ExitCode)
	} else if !j.judged {
		f.report.Calls[j.index].Status = Running
	}
}

func (f *follower) takeNotice(e *thread.Event) {
	j := cmp.Or(f.jobs[e.Task], f.jobs[e.Subagent])
	if !f.attach(j, e.Ref) {
		return
	}
	state := thread.ParseTaskState(cmp.Or(e.Status, "completed"))
	if state == thread.TaskRunning {
		return
	}
	summary, _, _ := strings.Cut(e.Text, "\n")
	exitCode := 0
	if at := strings.LastIndex(summary, "exit code "); at >= 0 && j.steps != nil {
		exitCode, _ = leadingNumber(summary[at+len("exit code "):])
	}
	if state == thread.TaskFailed || exitCode != 0 {
		j.add(e.Text)
	}
	f.end(j, e.Ref, state, exitCode)
}

func (f *follower) end(j *job, ref int, state thread.TaskState, exitCode int) {
	call := &f.report.Calls[j.index]
	call.EndRef = ref
	e := ending{output: j.output, exitCode: exitCode, unseen: !j.polled}
	e.failed = state == thread.TaskFailed || exitCode != 0
	e.stopped = state == thread.TaskStopped || isSignal(exitCode)
	j.over, j.output = true, ""
	if !j.judged || e.stopped {
		f.finish(j.index, j.steps, e)
	}
}

// isSignal reports whether an exit code is that of a process which was interrupted or killed.
func isSignal(exitCode int) bool {
	const signalled = 128
	return exitCode == signalled+2 || exitCode == signalled+9 || exitCode == signalled+15 || exitCode == signalled+16
}
