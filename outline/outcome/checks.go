package outcome

import (
	"slices"
	"strings"

	"clew/thread/shell"
)

// checks sums up the verdicts on the steps by kind. A script with no check of its own may have run
// a task or a job whose output names some.
func (t *trial) checks() (checks []Check) {
	named := slices.ContainsFunc(t.steps, func(s step) bool { return s.isCheck() })
	for i := range t.steps {
		s := &t.steps[i]
		if t.verdicts[i] == unreached || s.role != working {
			continue
		}
		status := [...]Status{undecided: Unknown, succeeded: Passed, broke: Failed}[t.verdicts[i]]
		for _, kind := range s.kinds {
			checks = addChecks(checks, Check{kind, status})
		}
		if t.parts == nil || s.isCheck() || s.shows() {
			continue
		}
		if !named {
			checks = addChecks(checks, reportedChecks(t.parts[i])...)
		}
		if s.indirect && !t.sharesWith(i, (*step).isCheck) {
			checks = addChecks(checks, checksOfTask(t.parts[i], status)...)
		}
	}
	return checks
}

// reportedChecks returns the checks among the steps that a job reports on.
func reportedChecks(lines []line) (checks []Check) {
	for _, l := range lines {
		if l.sign != stepPassed && l.sign != stepFailed {
			continue
		}
		_, name, _ := strings.Cut(l.text, " - ")
		if kind, _ := kindOfName(name); kind != "" && l.sign == stepPassed {
			checks = addChecks(checks, Check{kind, Passed})
		} else if kind != "" {
			checks = addChecks(checks, Check{kind, Failed})
		}
	}
	return checks
}

// checksOfTask goes by the commands that a task runner echoed. All but the last have passed.
func checksOfTask(lines []line, status Status) (checks []Check) {
	var last []step
	from := 0
	for at, l := range lines {
		steps := echoedCommand(l)
		if steps == nil {
			continue
		}
		if len(last) == 1 {
			checks = addChecks(checks, Check{last[0].kinds[0], Passed})
		}
		last, from = steps, at+1
	}
	if last != nil && status != Unknown {
		inner := trial{steps: last, verdicts: make([]verdict, len(last)), lines: lines[from:]}
		inner.failed = status == Failed
		inner.weigh()
		checks = addChecks(checks, inner.checks()...)
	}
	switch e := evidenceOf(lines); {
	case e[testsFailed] && status == Failed:
		checks = addChecks(checks, Check{Test, Failed})
	case e[testsPassed]:
		checks = addChecks(checks, Check{Test, Passed})
	}
	return checks
}

// echoedCommand returns the steps of a line that is a command with a check, and else nil.
func echoedCommand(l line) []step {
	command := strings.TrimLeft(l.text, ">$+ ")
	first, _, _ := strings.Cut(command, " ")
	if l.sign > noise || command == l.text && !isKnownProgram(shell.Program(first)) {
		return nil
	}
	steps := parseSteps(command, "")
	if !slices.ContainsFunc(steps, func(s step) bool { return s.isCheck() }) {
		return nil
	}
	return steps
}

// addChecks lets a failure outweigh a pass, and a pass outweigh ignorance.
func addChecks(checks []Check, more ...Check) []Check {
	for _, check := range more {
		at := slices.IndexFunc(checks, func(c Check) bool { return c.Kind == check.Kind })
		if at < 0 {
			checks = append(checks, check)
		} else if check.Status == Failed || checks[at].Status == Unknown {
			checks[at].Status = check.Status
		}
	}
	return checks
}

// pendingChecks returns the checks of a command that has not ended.
func pendingChecks(steps []step) (checks []Check) {
	for i := range steps {
		for _, kind := range steps[i].kinds {
			checks = addChecks(checks, Check{kind, Unknown})
		}
	}
	return checks
}
