package outcome

import (
	"slices"
	"strings"

	"clew/thread/shell"
)

// fewLines is the length of an output that can be a tool's refusal to start.
const fewLines = 8

// An ending is what the client recorded of a command's end.
type ending struct {
	output          string
	exitCode        int
	failed, stopped bool
	unseen          bool // it ended in the background, and its output was not recorded
}

// A verdict is what became of one step.
type verdict uint8

const (
	undecided verdict = iota
	succeeded
	broke
	unreached
)

// A trial judges the steps of one call.
type trial struct {
	ending
	steps    []step
	verdicts []verdict
	lines    []line
	parts    [][]line // of each step, the lines that it may have printed
}

// judge fills in the outcome of a call, and returns the verdict on each of its steps.
func judge(call *Call, steps []step, e ending) []verdict {
	call.Status, call.ExitCode, call.Checks = Passed, e.exitCode, nil
	call.Probe = len(steps) > 0 && !slices.ContainsFunc(steps, func(s step) bool { return s.role == working && !s.shows() })
	if e.stopped {
		call.Status, call.Hidden, call.Harmless, call.Cause = Stopped, false, false, ""
		call.Commits = commitsOf(steps, e.output, nil)
		if call.EndRef != 0 {
			call.Checks = pendingChecks(steps)
		}
		return nil
	}
	t := trial{ending: e, steps: steps, verdicts: make([]verdict, len(steps))}
	if e.failed || t.mayHideFailure() {
		t.lines = readLines(t.output)
		t.weigh()
	} else {
		t.passAll()
	}
	call.Checks = t.checks()
	call.Commits = commitsOf(steps, e.output, t.verdicts)
	first := slices.Index(t.verdicts, broke)
	if first < 0 && !e.failed {
		return t.verdicts
	}
	call.Status, call.Hidden, call.Harmless = Failed, !e.failed, e.failed && t.isHarmless()
	call.Cause = t.cause(first, call.Harmless)
	return t.verdicts
}

// cause explains the first step that failed, if one is known.
func (t *trial) cause(first int, harmless bool) string {
	switch {
	case harmless && t.lastSign() >= suspect:
		return causeOf(t.lines[len(t.lines)-1:]) // what comes before is what the probes found
	case harmless:
		return ""
	case first >= 0 && len(t.parts[first]) > 0:
		return causeOf(t.parts[first])
	}
	return causeOf(t.lines)
}

// mayHideFailure reports whether the output of a script that exited 0 is worth reading.
func (t *trial) mayHideFailure() bool {
	for i := range t.steps {
		switch s := &t.steps[i]; {
		case s.role != working:
		case !s.Decides, s.indirect && !s.isCheck(), s.listsFiles():
			return true
		case s.is(Test) && contains(tail(t.output), "fail", "FAIL"), strings.Contains(t.output, "Success - "):
			return true
		}
	}
	if len(t.steps) < 2 || len(t.output) > maxLine {
		return false
	}
	lines := readLines(t.output)
	return len(lines) == 1 && lines[0].sign == unstarted
}

// tail returns the end of an output, where its tally is.
func tail(output string) string { return output[max(0, len(output)-400):] }

func (t *trial) passAll() {
	for i := range t.steps {
		if s := &t.steps[i]; s.Unless == shell.None && !s.Background {
			t.verdicts[i] = succeeded
		}
	}
}

func (t *trial) weigh() {
	if t.failed || len(t.lines) <= fewLines || slices.ContainsFunc(t.steps, func(s step) bool { return s.runs() }) {
		markSuspects(t.lines)
	}
	t.divide()
	for i := range t.steps {
		if s := &t.steps[i]; s.Decides && !t.failed && s.Unless == shell.None {
			t.prove(i)
		}
	}
	t.readEchoes()
	for i := range t.steps {
		switch {
		case !t.mayHaveRun(i):
			t.verdicts[i] = unreached
		case t.verdicts[i] == undecided:
			t.verdicts[i] = t.byOutput(i)
		case t.verdicts[i] == succeeded && !t.failed && t.reportsFailure(i):
			t.verdicts[i] = broke
		}
	}
	if t.failed {
		t.blame()
	}
}

// mayHaveRun goes by the verdicts on the steps that one depends on.
func (t *trial) mayHaveRun(i int) bool {
	s := &t.steps[i]
	if s.Unless != shell.None && t.verdicts[s.Unless] != broke {
		return false
	}
	if s.After == shell.None {
		return true
	}
	before := t.verdicts[s.After]
	return before != unreached && (before != broke || t.verdicts[i] == succeeded)
}

// prove notes that a step succeeded, and so did those that it waited for.
func (t *trial) prove(i int) {
	for ; i != shell.None; i = t.steps[i].After {
		t.verdicts[i] = succeeded
	}
}

// reportsFailure reports whether a step that exited 0 says in so many words that it failed.
func (t *trial) reportsFailure(i int) bool {
	s := &t.steps[i]
	if s.listsFiles() {
		return slices.ContainsFunc(t.parts[i], isFileName) && !t.sharesWith(i, (*step).shows)
	}
	for _, l := range slices.Backward(t.parts[i]) {
		switch {
		case l.sign == stepFailed && s.role == working && !s.shows():
			return true
		case s.is(Test) && s.Decides && (l.sign == testsFailed || l.sign == testsPassed):
			return l.sign == testsFailed && !t.sharesWith(i, func(other *step) bool { return other.is(Test) || other.shows() })
		}
	}
	return false
}

// sharesWith reports whether some other step that fits may have printed the same lines.
func (t *trial) sharesWith(i int, fits func(*step) bool) bool {
	for j := range t.steps {
		if j != i && t.samePart(i, j) && t.verdicts[j] != unreached && fits(&t.steps[j]) {
			return true
		}
	}
	return false
}

func (t *trial) samePart(i, j int) bool {
	a, b := t.parts[i], t.parts[j]
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

func (t *trial) lastSign() sign {
	if len(t.lines) == 0 {
		return plain
	}
	return t.lines[len(t.lines)-1].sign
}
