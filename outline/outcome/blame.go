package outcome

import (
	"slices"
	"strings"

	"clew/thread/shell"
)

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
	gitStep := "git commit"
	if len(t.lines) > 0 && hasPrefix(t.lines[0].text, "fatal: pathspec", "The following paths") {
		gitStep = "git add"
	}
	if at := first(func(s *step) bool { return s.name == gitStep }); at >= 0 {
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
		if l.sign == unstarted && contains(l.text+":", " "+program+":", ":"+program+":", "/"+program+":") {
			return true
		}
		return l.sign >= suspect && strings.HasPrefix(l.text, program+": ")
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
			l.sign >= suspect && contains(l.text, "regex parse error", "invalid option", "illegal option",
				"unrecognized ", "syntax error")
	}
	if len(t.steps) > 0 && t.steps[len(t.steps)-1].hasOption("--version version -V") {
		return true // it asks whether a program is there
	}
	const last = 8 // earlier lines may be what a probe found
	return len(t.steps) > 0 && t.exitCode != 127 && !slices.ContainsFunc(t.lines[max(0, len(t.lines)-last):], misused)
}
