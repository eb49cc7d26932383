package outcome

import (
	"cmp"
	"strings"

	"clew/thread"
)

const (
	maxCommand   = 2000      // bytes of a command that a Call keeps
	maxJobOutput = 256 << 10 // of each end of what the polls of one command return
)

// Options narrows the work. The zero value judges every call of turns that were not rewound.
type Options struct {
	After int // leave out the calls up to this ref
	Last  int // if not 0, judge only the latest calls, this many
	// Until, if not nil, is asked after each event that was looked at, and ends the work with true.
	Until func(ref int, sofar *Report) bool
}

// Of judges the calls of a thread. It loads only shell calls, spawns and what may end them.
func Of(t *thread.Thread, options Options) (*Report, error) {
	f := newFollower()
	for ref := options.firstRef(t); ref <= t.Len(); ref++ {
		if entry := t.Entry(ref); entry.Abandoned || !f.wants(entry) {
			continue
		}
		if err := f.load(t, ref); err != nil {
			return nil, err
		}
		if options.Until != nil && options.Until(ref, f.report) {
			break
		}
	}
	return f.report, nil
}

// OfCall judges one loaded call, and follows it to its end if it outlived its result. It does not
// look for a fix. It returns nil for an event that is neither a command nor background work.
func OfCall(t *thread.Thread, e *thread.Event) (*Call, error) {
	if e.Tool == nil {
		return nil, nil
	}
	f := newFollower()
	if !needsWholeOutput(e) {
		f.take(e)
	} else if err := f.load(t, e.Ref); err != nil {
		return nil, err
	}
	if len(f.report.Calls) == 0 {
		return nil, nil
	}
	const reach = 2000 // events; work that has not ended by then is taken to be running
	for ref := e.Ref + 1; len(f.jobs) > 0 && f.report.Calls[0].EndRef == 0 && ref <= min(t.Len(), e.Ref+reach); ref++ {
		if entry := t.Entry(ref); entry.Abandoned == e.Abandoned && f.wants(entry) {
			if err := f.load(t, ref); err != nil {
				return nil, err
			}
		}
	}
	return &f.report.Calls[0], nil
}

// Starter returns the ref of the call that started the work which a poll or a kill is about, or 0.
func Starter(t *thread.Thread, e *thread.Event) (int, error) {
	if e.Tool == nil || e.Tool.Followup == nil || e.Tool.Followup.Task == "" {
		return 0, nil
	}
	const reach = 2000
	task := e.Tool.Followup.Task
	for ref := e.Ref - 1; ref > max(0, e.Ref-reach); ref-- {
		if action := t.Entry(ref).Action; action != thread.Shell && action != thread.Spawn {
			continue
		}
		call, err := t.Load(ref, thread.Plain)
		if err != nil {
			return 0, err
		}
		if call.Tool.Followup == nil && (call.Task == task || call.Subagent == task) {
			return ref, nil
		}
	}
	return 0, nil
}

// OfEvent judges one shell call by its own result, which tells neither of a later end nor of a fix.
func OfEvent(e *thread.Event) Call {
	call := newCall(e)
	if ending, over := endingOf(e); over {
		judge(&call, parseSteps(e.Tool.Command, e.Tool.Dir), ending)
	}
	return call
}

func (o Options) firstRef(t *thread.Thread) int {
	if o.Last > 0 {
		for ref, calls := t.Len(), 0; ref > o.After; ref-- {
			if t.Entry(ref).Action != thread.Shell {
				continue
			}
			calls++
			if calls == o.Last {
				return ref
			}
		}
	}
	return max(o.After, 0) + 1
}

// needsWholeOutput reports whether a result is only the head of an output whose end may tell of a failure.
func needsWholeOutput(e *thread.Event) bool {
	if e.Tool == nil || e.Tool.Result == nil || !e.Tool.Result.Preview || e.Tool.Action != thread.Shell {
		return false
	}
	return e.Failed() || len(pendingChecks(parseSteps(e.Tool.Command, ""))) > 0
}

// A follower takes the events of a thread in order.
type follower struct {
	report *Report
	jobs   map[string]*job // by the ids of the task and of the subagent
	// unrelated holds the names of the tools that turned out not to follow up on a job.
	unrelated map[string]bool
	parsed    map[script][]step
	resolver  resolver
}

func newFollower() *follower {
	return &follower{
		report: &Report{partOf: map[int]int{}}, jobs: map[string]*job{},
		unrelated: map[string]bool{}, parsed: map[script][]step{},
	}
}

func (f *follower) wants(e *thread.Entry) bool {
	switch {
	case e.Kind == thread.Notice:
		return len(f.jobs) > 0 && (e.Name == thread.NoticeNotification || e.Name == thread.NoticeHandback)
	case e.Kind != thread.ToolCall:
		return false
	}
	return e.Action == thread.Shell || e.Action == thread.Spawn || e.Action == thread.Other && !f.unrelated[e.Name]
}

func (f *follower) load(t *thread.Thread, ref int) error {
	event, err := t.Load(ref, thread.Plain)
	if err == nil && needsWholeOutput(&event) {
		event, err = t.Load(ref, thread.Spilled)
	}
	if err == nil {
		f.take(&event)
	}
	return err
}

func (f *follower) take(e *thread.Event) {
	switch tool := e.Tool; {
	case tool == nil:
		f.takeNotice(e)
	case tool.Followup != nil:
		f.takeFollowup(e)
	case tool.Action == thread.Shell && tool.Command != "":
		f.takeCommand(e)
	case tool.Background && !e.Failed():
		f.report.Calls = append(f.report.Calls, newCall(e))
		f.start(e, nil)
	case tool.Action == thread.Other && e.Subagent == "":
		f.unrelated[e.Name] = true
	}
}

func newCall(e *thread.Event) Call {
	call := Call{Ref: e.Ref, Time: e.Time, Status: Unknown, Spawn: e.Tool.Action != thread.Shell, Subagent: e.Subagent}
	command := strings.TrimSpace(cmp.Or(e.Tool.Command, e.Tool.Subject, e.Name))
	if len(command) > maxCommand {
		command = strings.ToValidUTF8(command[:maxCommand], "") + "…"
	}
	call.Command = strings.Clone(command)
	if e.Tool.Result != nil {
		call.Status = Running
	}
	return call
}

// endingOf returns how a call's own result says that it ended.
func endingOf(call *thread.Event) (e ending, over bool) {
	tool, result := call.Tool, call.Tool.Result
	if result == nil || (tool.Background || call.Task != "") && !result.Error {
		return ending{}, false
	}
	e = ending{output: result.Text, failed: result.Error, exitCode: result.ExitCode}
	e.stopped = tool.Denied || result.Error && wasStopped(result.Text, result.ExitCode, tool.Command)
	return e, true
}

func (f *follower) takeCommand(e *thread.Event) {
	f.report.Calls = append(f.report.Calls, newCall(e))
	steps := f.steps(script{e.Tool.Command, e.Tool.Dir})
	if ending, over := endingOf(e); over {
		f.finish(len(f.report.Calls)-1, steps, ending)
		if !ending.failed {
			f.takeKills(e.Ref, steps)
		}
	} else if e.Tool.Result != nil {
		f.start(e, steps)
	}
}

// A script is a command line with the directory that it starts in.
type script struct{ text, dir string }

// steps parses a script, and remembers the short ones, which are those that come again.
func (f *follower) steps(s script) []step {
	const longest, most = 400, 2000
	steps, known := f.parsed[s]
	if known {
		return steps
	}
	s = script{strings.Clone(s.text), strings.Clone(s.dir)}
	steps = parseSteps(s.text, s.dir)
	if len(s.text) <= longest && len(f.parsed) < most {
		f.parsed[s] = steps
	}
	return steps
}

func (f *follower) finish(index int, steps []step, e ending) {
	verdicts := judge(&f.report.Calls[index], steps, e)
	f.resolver.take(f.report.Calls, index, steps, verdicts, e.output)
}
