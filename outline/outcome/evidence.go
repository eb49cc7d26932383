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

func (e *evidence) testsRan() bool { return e[testsPassed] || e[testsFailed] || e[title] }

// byOutput judges a step whose exit code is not known.
func (t *trial) byOutput(i int) verdict {
	s := &t.steps[i]
	switch {
	case s.Background || s.Captured || t.unseen:
		return undecided
	case s.name == "git commit" && showsCommit(t.output):
		return succeeded
	case s.isCheck():
		return t.checkByOutput(i)
	case s.Decides:
		return undecided
	case s.role == working && t.workFailed(i), s.role != preparing && t.neverStarted(i):
		return broke
	}
	return succeeded
}

// neverStarted reports whether all that a script printed is the shell's complaint about its first step.
func (t *trial) neverStarted(i int) bool {
	first := slices.IndexFunc(t.steps, func(s step) bool { return s.role != preparing })
	return i == first && !t.failed && len(t.lines) == 1 && t.lines[0].sign == unstarted
}

// workFailed judges a step that is no check. Programs log errors and go on, so it asks for more than one such line.
func (t *trial) workFailed(i int) bool {
	s, lines := &t.steps[i], t.parts[i]
	if s.isGit() {
		return t.gitFailed(i)
	}
	e := evidenceOf(lines)
	if s.shows() || t.sharesWith(i, func(other *step) bool { return other.shows() || other.isCheck() }) {
		return false
	}
	return e[unstarted] || e[stepFailed] || e[complaint] || s.indirect && (e[testsFailed] || e[findings]) || endsInError(lines)
}

// gitFailed goes by git's own words, since its hooks and plugins print errors that stop nothing.
func (t *trial) gitFailed(i int) bool {
	s, lines := &t.steps[i], t.parts[i]
	printsToo := func(other *step) bool { return other.role != preparing && other.From == shell.None && !other.isGit() }
	if t.sharesWith(i, printsToo) {
		return false
	}
	if s.name == "git commit" && !isQuiet(s) && firstOfBest(lines, complaint) >= 0 {
		return true
	}
	isFatal := func(l line) bool { return hasPrefix(l.text, "fatal: ", "CONFLICT (", "error: failed to push") }
	explained := t.failed && t.sharesWith(i, func(other *step) bool { return other.Decides })
	return !explained && slices.ContainsFunc(lines, isFatal)
}

// endsInError reports whether an output has a diagnostic, and little sign that the program went on.
func endsInError(lines []line) bool {
	const advice = 5 // lines that may follow an error which is all that was printed
	at := slices.IndexFunc(lines, func(l line) bool { return l.sign == diagnostic || strings.HasPrefix(l.text, "panic: ") })
	if at < 0 {
		return false
	}
	after := 0
	for _, l := range lines[at+1:] {
		if l.sign == clean || l.sign == testsPassed {
			return false
		}
		if l.sign == plain {
			after++
		}
	}
	return after < 2 || at < 2 && after <= advice
}

func (t *trial) checkByOutput(i int) verdict {
	s := &t.steps[i]
	e := evidenceOf(t.parts[i])
	suspected := s.Decides && t.failed
	if s.is(Test) {
		switch {
		case e[testsFailed] || e[title] && !e[testsPassed]:
			return t.failure(i)
		case e[testsPassed] && !t.endsInComplaint(i) && (!suspected || t.hasSuccessor(i)):
			return succeeded
		}
	}
	switch {
	case t.showsFailure(i, &e):
		return t.failure(i)
	case suspected && t.hasSuccessor(i) && (e[clean] || e.testsRan() && !s.is(Test)):
		return succeeded
	case suspected:
		return undecided
	case e[clean] && (!s.is(Test) || !e.testsRan() && s.family == "jvm"):
		return succeeded
	case s.is(Test), t.isFiltered(i):
		return undecided
	}
	return succeeded // a build or a linter says nothing when all is well
}

// failure is broke, unless the same lines are better explained by another run of the same tool.
func (t *trial) failure(i int) verdict {
	s := &t.steps[i]
	if !s.Decides && t.failed && t.sharesWith(i, func(other *step) bool { return other.name == s.name && other.Decides }) {
		return undecided
	}
	return broke
}

func (t *trial) hasSuccessor(i int) bool {
	return slices.ContainsFunc(t.steps[i+1:], func(s step) bool { return s.After == i })
}

func (t *trial) endsInComplaint(i int) bool {
	lines := t.parts[i]
	return lines[len(lines)-1].sign == complaint && !t.sharesWith(i, (*step).isCheck)
}

// showsFailure reports whether the output has signs of failure that no other check fits better.
func (t *trial) showsFailure(i int, e *evidence) bool {
	s, lines := &t.steps[i], t.parts[i]
	besideWork := t.sharesWith(i, func(other *step) bool { return other.role == working })
	if e[unstarted] && (t.isNamed(i) || !besideWork && !t.namesAnother(i)) {
		return true
	}
	if s.listsFiles() {
		return slices.ContainsFunc(lines, isFileName)
	}
	// Beside what tests log or a probe prints, only a line in a tool's exact form counts.
	mixed := e.testsRan() || len(s.Writes) == 0 && t.sharesWith(i, (*step).shows)
	alone := !t.sharesWith(i, (*step).isCheck)
	if alone && e[clean] && !e[findings] && !e[complaint] {
		return false
	}
	if alone && !mixed && !s.Decides && len(lines) <= fewLines && e[suspect] && (t.isNamed(i) || s.family == "go" && !besideWork) {
		return true // it refused to start, in words of its own
	}
	explained := false
	for _, l := range lines {
		kinds := authorsOf(l)
		if kinds == nil || mixed && !hasColumn(l.text) && l.sign != finding {
			continue
		}
		explained = true
		if t.isLikeliestOf(i, kinds) {
			return true
		}
	}
	switch {
	case explained:
		return false
	case e[findings]:
		return t.isLikeliestOf(i, []Kind{Lint, Build, Test})
	case mixed, !e[complaint] && !s.is(Test) && t.sharesWith(i, func(other *step) bool { return other.After == i && other.runs() }):
		return false
	}
	return (e[diagnostic] || e[complaint] || e[assertion]) && t.isLikeliestOf(i, []Kind{Build, Test, Lint})
}

func (t *trial) namesAnother(i int) bool {
	for j := range t.steps {
		if j != i && t.isNamed(j) {
			return true
		}
	}
	return false
}

// compilerWords tell a compiler's message that has no severity from a linter's.
var compilerWords = [...]string{
	"undefined", "not used", "cannot ", "syntax error", "missing ", "mismatched", " arguments", "no matching",
	"no required", "redeclared", "invalid ", "unknown field", "not in std",
}

// authorsOf returns the kinds of check that print a line of this form, the likeliest first.
func authorsOf(l line) []Kind {
	_, message, hasPlace := cutLocation(l.text)
	switch {
	case l.sign == finding:
		return []Kind{Lint, Build, Test}
	case l.sign == diagnostic && (hasPlace || hasPrefix(l.text, "error[", "[ERROR] /")):
		return []Kind{Build, Lint, Test}
	case l.sign != located:
		return nil
	case contains(message, compilerWords[:]...) && !strings.HasSuffix(message, ")"): // a linter names its rule last
		return []Kind{Build, Lint, Test}
	}
	return []Kind{Lint, Build}
}

// isLikeliestOf reports whether a step is of the first of some kinds that any step with its output has.
func (t *trial) isLikeliestOf(i int, kinds []Kind) bool {
	for _, kind := range kinds {
		if t.steps[i].is(kind) {
			return true
		}
		if t.sharesWith(i, func(other *step) bool { return other.is(kind) }) {
			return false
		}
	}
	return false
}

func isFileName(l line) bool {
	return l.sign == plain && !strings.Contains(l.text, " ") && strings.HasSuffix(l.text, ".go")
}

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
		if next.name == "wc" || shell.Among("grep rg egrep", next.name) && !next.hasOption("-v") {
			return next.hasOption("-c") || !strings.Contains(strings.ToLower(strings.Join(next.args, " ")), "error")
		}
	}
	return false
}
