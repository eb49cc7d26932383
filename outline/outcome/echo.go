package outcome

import (
	"slices"
	"strings"

	"clew/thread/shell"
)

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
