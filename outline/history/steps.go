package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/thread"
)

// The causes of a version, beside the file operations.
const (
	causeMove    = "move"
	causeCommand = "command"
	causeRewind  = "rewind"
	causeDamage  = "damage"
)

// A step is something that bears on a file's content: an operation, or one of the other causes.
type step struct {
	Operation
	found   *catalog.Session
	cause   string // empty for an operation
	command string
	effect  effect
	copies  []thread.Address // the same call in forks
	follows bool             // it comes after the event that Address names
	damaged bool             // its thread has lost records, and where is not known
}

func (s *step) changes() bool { return s.cause == "" && s.Op != thread.OpRead }

// steps returns all that bears on the query's file, in order and each once.
func (s *scan) steps(ctx context.Context, stores *catalog.Catalog) []step {
	var sessions [][]step
	for _, steps := range catalog.Newest(ctx, stores.All(ctx), func(ctx context.Context, f *catalog.Session) ([]step, bool) {
		steps := s.stepsOf(ctx, f)
		for i := range steps {
			steps[i].command = quoteCommand(stores.Mask(steps[i].command))
		}
		return steps, len(steps) > 0
	}) {
		sessions = append(sessions, steps)
	}
	slices.SortFunc(sessions, func(a, b []step) int { return byOrigin(a[0].Session, b[0].Session) })
	var all []step
	var made originals
	places := map[thread.Address]int{}
	for _, next := range slices.Concat(sessions...) {
		if next.cause == causeRewind || next.cause == causeDamage {
			all = append(all, next)
		} else if original := made.of(&next.Operation); original == next.Address {
			all, places[original] = append(all, next), len(all)
		} else if place, ok := places[original]; ok {
			all[place].copies = append(all[place].copies, next.Address)
		}
	}
	slices.SortStableFunc(all, func(a, b step) int { return cmp.Compare(a.when.at, b.when.at) })
	return all
}

func (s *scan) stepsOf(ctx context.Context, f *catalog.Session) (steps []step) {
	session, err := f.Describe(ctx)
	if err != nil || session.ContinuedIn != "" {
		return nil
	}
	// A command can change a file of its project without naming it.
	inProject := slices.ContainsFunc(s.Paths, func(path string) bool { return thread.Within(path, session.Project) })
	if !inProject && !s.mayHold(ctx, f) {
		return nil
	}
	rewound := map[string]step{}
	s.eachThread(ctx, f, func(c *catalog.Thread) error {
		t := threadSteps{scan: s, c: c, inProject: inProject, rewound: rewound}
		err := eachCall(ctx, c, thread.FileContent, t.wants, t.take)
		t.finish(err != nil)
		steps = append(steps, t.steps...)
		return err
	})
	return steps
}

// threadSteps gathers the steps of one thread.
type threadSteps struct {
	*scan
	c         *catalog.Thread
	inProject bool
	rewound   map[string]step // for each subagent that a rewound turn started, that rewind
	steps     []step
}

func isShellLine(kind thread.Kind, name string) bool {
	return kind == thread.Notice && name == thread.NoticeShell
}

func (t *threadSteps) wants(e *thread.Entry) bool {
	return mayTouch(e) || e.Action == thread.Shell || isShellLine(e.Kind, e.Name) || e.Abandoned && e.Action == thread.Spawn
}

func (t *threadSteps) take(e *thread.Event, when moment) {
	for _, op := range operationsOf(t.c, e, when, t.matches) {
		t.steps = append(t.steps, step{Operation: op, found: t.c.Owner})
	}
	if e.Abandoned && e.Subagent != "" {
		t.rewound[e.Subagent] = t.rewindAfter(e.Ref)
	}
	command := commandOf(e)
	if command == "" {
		return
	}
	var worst effect
	script := parseScript(command)
	for _, path := range t.Paths {
		worst = max(worst, newTargetFile(path).judge(script, t.inProject))
	}
	if worst != spares {
		ran := t.mark(causeCommand, e.Ref)
		ran.when, ran.call, ran.command, ran.effect = when, keyOf(e), command, worst
		t.steps = append(t.steps, ran)
	}
}

// commandOf returns the shell commands that an event ran, or "".
func commandOf(e *thread.Event) string {
	switch {
	case e.Tool == nil:
		return e.Text
	case e.Tool.Denied:
		return ""
	case e.Tool.Result == nil && strings.Contains(e.Tool.Command, "clew restore"):
		return "" // it is the call that is asking
	}
	return e.Tool.Command
}

func isDamaged(warnings []thread.Warning) bool {
	return slices.ContainsFunc(warnings, func(w thread.Warning) bool {
		return slices.Contains([]string{thread.WarnDamaged, thread.WarnCutTail, thread.WarnLimit, thread.WarnUnreadable}, w.Code)
	})
}

// commandLength bounds a command that is quoted as a reason, in characters.
const commandLength = 80

// quoteCommand shortens a command, leaving out a change of directory that would take all the room.
func quoteCommand(command string) string {
	if end := strings.IndexAny(command, "&;\n"); strings.HasPrefix(command, "cd ") && end > commandLength/2 {
		command = "… " + strings.TrimLeft(command[end:], "&;\n ")
	}
	return thread.OneLine(command, commandLength)
}

// mark returns a step at an event, or with a ref past the last, after the thread's end.
func (t *threadSteps) mark(cause string, ref int) step {
	s := step{found: t.c.Owner, cause: cause, follows: ref > t.c.Len()}
	ref = min(ref, t.c.Len())
	s.Session, s.Address, s.Time = t.c.Session, t.c.Address(ref), kit.FromMillis(t.c.Entry(ref).UnixMilli)
	if cause != causeCommand {
		s.when = newClock(t.c).of(&thread.Event{Ref: ref})
	}
	return s
}

// rewindAfter returns the step at which the turn of an abandoned event was rewound.
func (t *threadSteps) rewindAfter(ref int) step {
	for ref <= t.c.Len() && (t.c.Entry(ref).Abandoned || t.c.Entry(ref).Kind == thread.Extra) {
		ref++
	}
	return t.mark(causeRewind, ref)
}

// finish adds the rewinds and the damage that bear on the thread's operations.
func (t *threadSteps) finish(failed bool) {
	if !slices.ContainsFunc(t.steps, func(s step) bool { return s.cause == "" }) {
		return
	}
	report(t.c.Warnings, t.Warn)
	damaged := failed || isDamaged(t.c.Warnings)
	var marks []step
	for i := range t.steps {
		s := &t.steps[i]
		s.damaged = damaged
		if s.changes() && s.Abandoned && (marks == nil || marks[len(marks)-1].Address.Ref < s.Address.Ref) {
			marks = append(marks, t.rewindAfter(s.Address.Ref))
		}
	}
	for ref := 1; ref <= t.c.Len(); ref++ {
		if t.c.Entry(ref).Gap {
			marks = append(marks, t.mark(causeDamage, ref))
		}
	}
	if damaged {
		marks = append(marks, t.mark(causeDamage, t.c.Len()+1))
	}
	t.merge(marks)
	if rewind, ok := t.rewound[t.c.Address(0).Subagent]; ok && slices.ContainsFunc(t.steps, func(s step) bool { return s.changes() }) {
		t.steps = append(t.steps, rewind)
	}
}

// merge puts marks among the steps by ref, at times that keep them there.
func (t *threadSteps) merge(marks []step) {
	place := func(s step) int {
		if s.follows {
			return s.Address.Ref + 1
		}
		return s.Address.Ref
	}
	t.steps = slices.Concat(marks, t.steps)
	slices.SortStableFunc(t.steps, func(a, b step) int { return place(a) - place(b) })
	for i := 1; i < len(t.steps); i++ {
		t.steps[i].when.at = max(t.steps[i].when.at, t.steps[i-1].when.at)
	}
}
