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
		call.Status = Stopped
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
		switch s := &t.steps[i]; {
		case s.After != shell.None && (t.verdicts[s.After] == unreached || t.verdicts[s.After] == broke && t.verdicts[i] != succeeded),
			s.Unless != shell.None && t.verdicts[s.Unless] != broke:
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

// prove notes that a step succeeded, and so did those that it waited for.
func (t *trial) prove(i int) {
	for ; i != shell.None; i = t.steps[i].After {
		t.verdicts[i] = succeeded
	}
}

// echoed returns the text that a step prints, up to its first variable, and what follows that.
func echoed(s *step) (text, variable string) {
	if s.name != "echo" || s.Piped || s.Captured || s.Optional || len(s.Writes) > 0 {
		return "", ""
	}
	args := slices.DeleteFunc(slices.Clone(s.args), func(arg string) bool { return arg == "-e" || arg == "-n" })
	text, variable, _ = strings.Cut(strings.ReplaceAll(strings.Join(args, " "), `\n`, ""), "$")
	return strings.TrimSpace(text), variable
}

// divide gives each step its part of the output, as far as the script's own "echo" lines mark it.
// An echo that was found gets its line alone.
func (t *trial) divide() {
	t.parts = make([][]line, len(t.steps))
	firstStep, firstLine := 0, 0
	for i := range t.steps {
		text, _ := echoed(&t.steps[i])
		if text == "" {
			continue
		}
		at := slices.IndexFunc(t.lines[firstLine:], func(l line) bool {
			return l.text == text || strings.HasPrefix(l.text, text) && slices.ContainsFunc(t.steps[i].args, hasVariable)
		})
		if at < 0 {
			continue
		}
		at += firstLine
		t.share(firstStep, i, t.lines[firstLine:at])
		t.lines[at].sign = noise
		t.parts[i] = t.lines[at : at+1]
		firstStep, firstLine = i+1, at+1
	}
	t.share(firstStep, len(t.steps), t.lines[firstLine:])
}

func hasVariable(arg string) bool { return strings.Contains(arg, "$") }

func (t *trial) share(from, to int, lines []line) {
	for i := from; i < to; i++ {
		if t.steps[i].name != "echo" {
			t.parts[i] = lines
		}
	}
}

// readEchoes draws what follows from "x && echo ok", "x || echo failed" and "x; echo $?".
func (t *trial) readEchoes() {
	for i := range t.steps {
		s := &t.steps[i]
		text, variable := echoed(s)
		switch shown := len(t.parts[i]) > 0; {
		case text == "":
		case shown && i > 0 && (hasPrefix(variable, "?", "{?}") || strings.HasPrefix(variable, "{PIPESTATUS[0]")):
			code, digits := leadingNumber(strings.TrimSpace(t.parts[i][0].text[len(text):]))
			about := i - 1
			for strings.Contains(variable, "PIPE") && t.steps[about].From != shell.None {
				about = t.steps[about].From
			}
			if digits > 0 {
				t.takeExitCode(about, code)
			}
		case shown && s.Unless != shell.None:
			if t.steps[s.Unless].isCheck() {
				t.verdicts[s.Unless] = broke
			}
		case shown:
			t.prove(i)
		case s.After != shell.None && !s.Decides && t.steps[s.After].isCheck() && !contains(t.output, text, "truncated"):
			t.takeExitCode(s.After, 1)
		}
	}
}

// takeExitCode notes the status that a script printed for a step, or for the chain that ends in it.
func (t *trial) takeExitCode(i, code int) {
	if code == 0 {
		t.prove(i)
		return
	}
	var chain []int
	for ; i != shell.None && t.verdicts[i] == undecided; i = t.steps[i].After {
		chain = slices.Insert(chain, 0, i)
	}
	if len(chain) == 0 {
		return
	}
	at := slices.IndexFunc(chain, func(i int) bool { return t.steps[i].isCheck() && t.checkByOutput(i) == broke })
	culprit := t.likeliest(chain)
	if at >= 0 {
		culprit = chain[at]
	}
	// A program of the session's own may be run just to see its code.
	if s := &t.steps[culprit]; s.isCheck() || s.indirect || s.isGit() && s.role == working {
		t.verdicts[culprit] = broke
		t.settleChain(culprit)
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

// blame finds the step that made a script exit non-zero, unless the output has already shown it.
func (t *trial) blame() {
	var suspects []int
	for i := range t.steps {
		if !t.steps[i].Decides || t.verdicts[i] == unreached {
			continue
		}
		if t.verdicts[i] == broke {
			t.settleChain(i)
			return
		}
		if t.verdicts[i] == undecided {
			suspects = append(suspects, i)
		}
	}
	if len(suspects) == 0 {
		if len(t.steps) == 0 || slices.Contains(t.verdicts, broke) {
			return
		}
		last := len(t.steps) - 1
		for last > 0 && t.steps[last].role != working {
			last--
		}
		suspects = []int{last}
	}
	culprit := t.likeliest(suspects)
	t.verdicts[culprit] = broke
	t.settleChain(culprit)
}

// settleChain notes that what a failed step waited for succeeded, and what waited for it never ran.
func (t *trial) settleChain(culprit int) {
	for i := t.steps[culprit].After; i != shell.None && t.verdicts[i] != broke; i = t.steps[i].After {
		t.verdicts[i] = succeeded
	}
	for i := culprit + 1; i < len(t.steps); i++ {
		if after := t.steps[i].After; after == culprit || after != shell.None && t.verdicts[after] == unreached {
			t.verdicts[i] = unreached
		}
	}
}

func (t *trial) likeliest(suspects []int) int {
	for _, i := range suspects {
		if t.isNamed(i) {
			return i
		}
	}
	last := suspects[len(suspects)-1]
	if t.steps[last].role == probing && firstOfBest(t.parts[last], diagnostic) < 0 && t.exitCode <= 2 && t.lastSign() < complaint {
		return last
	}
	first := func(fits func(*step) bool) int {
		return slices.IndexFunc(suspects, func(i int) bool { return fits(&t.steps[i]) })
	}
	if at := first(func(s *step) bool { return s.is(Test) }); at >= 0 {
		return suspects[at] // it would have printed a tally
	}
	notStaged := len(t.lines) > 0 && hasPrefix(t.lines[0].text, "fatal: pathspec", "The following paths")
	if at := first(func(s *step) bool { return s.name == "git commit" && !notStaged || s.name == "git add" && notStaged }); at >= 0 {
		return suspects[at]
	}
	for _, i := range slices.Backward(suspects) {
		if t.steps[i].runs() {
			return i
		}
	}
	if at := first((*step).isCheck); at >= 0 {
		return suspects[at]
	}
	return last
}

// isNamed reports whether a complaint names a step's program, as "cd: no such file" does.
func (t *trial) isNamed(i int) bool {
	program, _, _ := strings.Cut(t.steps[i].name, " ")
	return program != "" && slices.ContainsFunc(t.parts[i], func(l line) bool {
		return l.sign >= suspect && strings.HasPrefix(l.text, program+": ") ||
			l.sign == unstarted && (contains(l.text, " "+program+":", ":"+program+":", "/"+program+":") || strings.HasSuffix(l.text, " "+program))
	})
}

// isHarmless reports whether all that failed was a probe, which ran as it was meant to.
func (t *trial) isHarmless() bool {
	for i, v := range t.verdicts {
		if v == broke && t.steps[i].role != probing {
			return false
		}
	}
	misused := func(l line) bool {
		return l.sign == unstarted || hasPrefix(l.text, "usage:", "Usage:", "jq: error") ||
			l.sign >= suspect && contains(l.text, "regex parse error", "invalid option", "illegal option", "unrecognized ", "syntax error")
	}
	if len(t.steps) > 0 && t.steps[len(t.steps)-1].hasOption("--version version -V") {
		return true // it asks whether a program is there
	}
	const last = 8 // earlier lines may be what a probe found
	return len(t.steps) > 0 && t.exitCode != 127 && !slices.ContainsFunc(t.lines[max(0, len(t.lines)-last):], misused)
}

// stoppages are in the first line of a client's own result for a command that it did not let run to its end.
var stoppages = [...]string{
	"blocked", "cancel", "interrupted", "aborted", "rejected", "sibling tool call", "approval", "permission to use",
	"requested permission", "permission for this", "doesn't want", "by user", "by the user", "not allowed", "declined", "skipped",
}

// wasStopped reports whether an error is the client's or the person's, and not the command's.
func wasStopped(output string, exitCode int, command string) bool {
	if contains(tail(output), "[Request interrupted", "aborted by user") {
		return true
	}
	if exitCode != 0 {
		return exitCode == 130
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(output), "\n")
	lower := strings.ToLower(first)
	switch {
	case first == "", strings.Contains(command, "git commit") && contains(lower, "hook", "commit"):
		return false
	case contains(lower[:min(len(lower), 120)], stoppages[:]...):
		return !hasPrefix(lower, "error:", "fatal:", "! [", "to ") || contains(lower, "user", "tool", "approval")
	}
	// One sentence with no word of failure and no exit code is what the person said in refusing.
	if rest != "" || strings.Contains(first, ":") || !strings.Contains(first, " ") {
		return false
	}
	lines := markSuspects(readLines(first))
	return len(lines) == 1 && lines[0].sign == plain
}
