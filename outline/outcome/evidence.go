package outcome

import (
	"slices"
	"strings"

	"clew/thread/shell"
)

// evidence says which signs some lines hold.
type evidence [assertion + 1]bool

func evidenceOf(lines []line) (e evidence) {
	for _, l := range lines {
		e[l.sign] = true
	}
	return e
}

// byOutput judges a step whose exit code is not known.
func (t *trial) byOutput(i int) verdict {
	s := &t.steps[i]
	switch {
	case s.Background || s.Captured || t.unseen:
		return undecided
	case s.name == "git commit" && len(printedCommits(t.output)) > 0:
		return succeeded
	case len(s.kinds) > 0:
		return t.checkByOutput(i)
	case s.Decides:
		return undecided
	case s.role != working:
		if !t.failed && i == t.firstActive() && len(t.lines) == 1 && t.lines[0].sign == unstarted {
			return broke
		}
		return succeeded
	}
	if t.sharesWith(i, func(other *step) bool { return other.shows() || len(other.kinds) > 0 }) || s.shows() {
		return succeeded
	}
	e := evidenceOf(t.parts[i])
	if e[unstarted] || e[stepFailed] || e[complaint] || s.indirect && (e[testsFailed] || e[findings]) || endsInError(t.parts[i]) {
		return broke
	}
	return succeeded
}

func (t *trial) firstActive() int {
	return slices.IndexFunc(t.steps, func(s step) bool { return s.role != preparing })
}

// endsInError reports whether a short output has a diagnostic, and no sign that the program went on.
func endsInError(lines []line) bool {
	const short = 12
	at := slices.IndexFunc(lines, func(l line) bool { return l.sign == diagnostic || strings.HasPrefix(l.text, "panic: ") })
	if at < 0 || slices.ContainsFunc(lines[at:], func(l line) bool { return strings.Contains(l.text, " -> ") || l.sign == clean }) {
		return false
	}
	after := 0
	for _, l := range lines[at+1:] {
		if l.sign == plain {
			after++
		}
	}
	return after < 2 || at < 2 && after < short/2
}

func (t *trial) checkByOutput(i int) verdict {
	s := &t.steps[i]
	e := evidenceOf(t.parts[i])
	if s.is(Test) {
		switch {
		case e[testsFailed] || e[title] && !e[testsPassed]:
			return t.ownFailure(i)
		case e[testsPassed] && !t.endsInComplaint(i) && (!s.Decides || !t.failed || t.hasSuccessor(i)):
			return succeeded
		}
	}
	switch {
	case t.hasOwnFailure(i, e):
		return t.ownFailure(i)
	case s.Decides && t.failed:
		if t.hasSuccessor(i) && (e[clean] && !e[findings] && !e[diagnostic] || !s.is(Test) && (e[testsFailed] || e[testsPassed])) {
			return succeeded
		}
		return undecided
	case e[clean]:
		return succeeded
	case s.is(Test), t.isFiltered(i):
		return undecided
	}
	return succeeded // a build or a linter says nothing when all is well
}

// ownFailure is broke, unless another run of the same tool shares the output and is the likelier one.
func (t *trial) ownFailure(i int) verdict {
	if t.sharesWith(i, func(other *step) bool { return other.name == t.steps[i].name && other.Decides && t.failed }) && !t.steps[i].Decides {
		return undecided
	}
	return broke
}

func (t *trial) hasSuccessor(i int) bool {
	return slices.ContainsFunc(t.steps[i+1:], func(s step) bool { return s.After == i })
}

func (t *trial) endsInComplaint(i int) bool {
	lines := t.parts[i]
	return lines[len(lines)-1].sign == complaint && !t.sharesWith(i, func(other *step) bool { return len(other.kinds) > 0 })
}

// hasOwnFailure reports whether the output has signs of failure that no other check fits better.
func (t *trial) hasOwnFailure(i int, e evidence) bool {
	s := &t.steps[i]
	shown := t.sharesWith(i, (*step).shows) && len(s.Writes) == 0
	fits := func(kind Kind) bool {
		return s.is(kind) || !t.sharesWith(i, func(other *step) bool { return other.is(kind) })
	}
	if e[unstarted] && (t.isNamed(i) || !t.sharesWith(i, func(other *step) bool { return other.role == working })) {
		return true
	}
	if (e[testsFailed] || e[title] || e[testsPassed]) && !fits(Test) {
		// What tests print proves nothing about another check, so only the lines before theirs count.
		end := slices.IndexFunc(t.parts[i], func(l line) bool {
			return l.sign == title || l.sign == testsFailed || l.sign == testsPassed || hasPrefix(l.text, "=== RUN", "====", "RUN ")
		})
		e = evidenceOf(t.parts[i][:end])
		if s.Decides || t.hasSuccessor(i) {
			return false
		}
		e[diagnostic] = e[diagnostic] && slices.ContainsFunc(t.parts[i][:end], isCompilerError)
	}
	switch {
	case e[finding] && !shown || e[findings] && !e[diagnostic]:
		if fits(Lint) && (!s.is(Test) || fits(Build)) && (!e[clean] || e[findings]) {
			return true
		}
		return e[diagnostic] && s.is(Build) && slices.ContainsFunc(t.parts[i], isCompilerError)
	case e[clean] && !e[findings] && !e[complaint] && !t.sharesWith(i, func(other *step) bool { return len(other.kinds) > 0 }):
		return false
	case e[diagnostic] && (!shown || slices.ContainsFunc(t.parts[i], isCompilerError)), e[located] && !shown && !s.is(Test), e[complaint]:
		return fits(Build) && (!s.is(Test) || fits(Lint)) || s.family == "go" && s.is(Lint) && t.followsSuccess(i)
	}
	return s.is(Test) && e[assertion] || s.name == "gofmt" && s.hasOption("-l") && slices.ContainsFunc(t.parts[i], isGoFile)
}

// followsSuccess reports whether the checks before a step are known to have passed.
func (t *trial) followsSuccess(i int) bool {
	return !slices.Contains(t.verdicts[:i], broke) && !slices.Contains(t.verdicts[:i], undecided)
}

func isCompilerError(l line) bool {
	_, _, ok := cutLocation(l.text)
	return l.sign == diagnostic && (ok || strings.HasPrefix(l.text, "error["))
}

func isGoFile(l line) bool { return strings.HasSuffix(l.text, ".go") && !strings.Contains(l.text, " ") }

// isFiltered reports whether what a step printed may be missing from the output for another reason
// than that there was nothing: it went to a file, or was cut off before the end.
func (t *trial) isFiltered(i int) bool {
	if len(t.steps[i].Writes) > 0 {
		return !t.sharesWith(i, (*step).shows)
	}
	for at := i; t.steps[at].Piped && at+1 < len(t.steps); at++ {
		next := &t.steps[at+1]
		if next.name == "head" && len(next.args) > 0 {
			limit, _ := leadingNumber(strings.TrimLeft(next.args[len(next.args)-1], "-n"))
			return limit > 0 && strings.Count(t.output, "\n")+1 >= limit
		}
		if shell.Among("grep rg egrep wc", next.name) && !next.hasOption("-v") {
			return !contains(strings.ToLower(strings.Join(next.args, " ")), "error")
		}
	}
	return false
}

// checks sums up the verdicts on the steps by kind, with those that a job or a task reports.
func (t *trial) checks() (checks []Check) {
	for i := range t.steps {
		s := &t.steps[i]
		if t.verdicts[i] == unreached || s.role != working {
			continue
		}
		status := [...]Status{undecided: Unknown, succeeded: Passed, broke: Failed}[t.verdicts[i]]
		for _, kind := range s.kinds {
			checks = addCheck(checks, kind, status)
		}
		if len(s.kinds) == 0 && t.parts != nil && !s.shows() && !hasCheck(t.steps) {
			checks = reportedChecks(checks, t.parts[i], s.indirect, status)
		}
	}
	return checks
}

// reportedChecks adds the checks that a command ran, as far as its output names them.
func reportedChecks(checks []Check, lines []line, isTask bool, status Status) []Check {
	var started Kind // by the last command that a task runner echoed
	for _, l := range lines {
		switch {
		case l.sign == stepPassed || l.sign == stepFailed:
			_, name, _ := strings.Cut(l.text, " - ")
			if kind, _ := kindOfName(name); kind != "" {
				checks = addCheck(checks, kind, [...]Status{stepPassed: Passed, stepFailed: Failed}[l.sign])
			}
		case !isTask:
		case l.sign == testsPassed && l.text != "OK":
			checks = addCheck(checks, Test, Passed)
		case l.sign == testsFailed:
			checks = addCheck(checks, Test, Failed)
		case l.sign == plain:
			if kind := kindOfEcho(l.text); kind != "" {
				if started != "" {
					checks = addCheck(checks, started, Passed)
				}
				started = kind
			}
		}
	}
	if started != "" {
		checks = addCheck(checks, started, status)
	}
	return checks
}

// kindOfEcho returns what a line checks if it is a command, as task runners print them.
func kindOfEcho(text string) Kind {
	words := strings.Fields(strings.TrimLeft(text, ">$+ "))
	if len(words) == 0 || slices.Contains(words, "&&") || toolsByName()[shell.Program(shell.Unwrap(words)[0])] == nil && words[0] != "ruff" {
		return ""
	}
	if s := newStep(shell.Command{Args: words, From: shell.None}); len(s.kinds) > 0 {
		return s.kinds[0]
	}
	return ""
}

// addCheck lets a failure outweigh a pass, and a pass outweigh ignorance.
func addCheck(checks []Check, kind Kind, status Status) []Check {
	at := slices.IndexFunc(checks, func(c Check) bool { return c.Kind == kind })
	if at < 0 {
		return append(checks, Check{kind, status})
	}
	if status == Failed || checks[at].Status == Unknown {
		checks[at].Status = status
	}
	return checks
}

// pendingChecks returns the checks of a command that has not ended.
func pendingChecks(steps []step) (checks []Check) {
	for i := range steps {
		for _, kind := range steps[i].kinds {
			checks = addCheck(checks, kind, Unknown)
		}
	}
	return checks
}
