package recall

import (
	"slices"
	"strings"

	"clew/outline"
	"clew/outline/outcome"
	"clew/thread"
	"clew/thread/patch"
)

const (
	// FirstSteps is how many steps an episode keeps before those that it leaves out.
	FirstSteps     = 8
	lastSteps      = 4
	diffLines      = 6
	diffLineLength = 160
)

// A Step is an edit or a command between a failure and its pass.
type Step struct {
	Ref    int
	Action thread.Action
	Text   string         // the command, or the files
	Status outcome.Status // of a command
	Cause  string         // of one that failed
	Diff   []string       // the first lines that an edit removed and added, each with its "-" or "+"
}

func (t *tracer) addSteps(e *Episode) error {
	if e.Verdict == Open {
		return nil
	}
	var refs []int
	for ref := e.Address.Ref + 1; ref < e.end; ref++ {
		entry, call := t.Entry(ref), t.report.At(ref)
		edits := entry.Action == thread.Edit || entry.Action == thread.Write
		runs := call != nil && !call.Probe && call.Status != outcome.Stopped
		if !entry.Abandoned && (edits || runs || entry.Action == thread.Spawn) {
			refs = append(refs, ref)
		}
	}
	e.Omitted = max(len(refs)-FirstSteps-lastSteps, 0)
	if e.Omitted > 0 {
		refs = slices.Delete(refs, FirstSteps, FirstSteps+e.Omitted)
	}
	for _, ref := range refs {
		step, tookPlace, err := t.step(ref)
		if err != nil {
			return err
		}
		if tookPlace {
			e.Steps = append(e.Steps, step)
		}
	}
	if e.Verdict != Fixed {
		return nil
	}
	pass, _, err := t.step(e.end)
	e.Pass = &pass
	return err
}

func (t *tracer) step(ref int) (step Step, tookPlace bool, err error) {
	if call := t.report.At(ref); call != nil && !call.Spawn {
		command := outline.ShortCommand(call.Command, t.dirs.Project)
		return Step{Ref: ref, Action: thread.Shell, Text: command, Status: call.Status, Cause: call.Cause}, true, nil
	}
	event, err := t.Load(ref, thread.FileContent)
	if err != nil {
		return step, false, err
	}
	step = Step{Ref: ref, Action: event.Tool.Action, Text: outline.Preview(&event, t.dirs)}
	ops := event.FileOps(t.dirs.Project)
	for _, op := range ops {
		if op.Op == thread.OpEdit {
			step.Diff = append(step.Diff, patch.Lines(op)...)
		}
	}
	step.Diff = changedLines(step.Diff)
	return step, len(ops) > 0 || !event.Failed(), nil
}

// changedLines returns the first of the lines that a change removes and adds, some of each.
func changedLines(lines []string) (kept []string) {
	added := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+") })
	removed, cut := 0, false
	for _, line := range lines {
		if line == "" || line[0] != '+' && line[0] != '-' || strings.TrimSpace(line[1:]) == "" {
			continue
		}
		if line[0] == '-' {
			removed++
		}
		if len(kept) == diffLines || line[0] == '-' && added && removed > diffLines/2 {
			cut = true
			continue
		}
		kept = append(kept, line[:1]+" "+thread.OneLine(line[1:], diffLineLength))
	}
	if cut {
		kept = append(kept, "…")
	}
	return kept
}
