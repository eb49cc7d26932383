package recap

import (
	"cmp"
	"fmt"
	"strings"

	"clew/outline"
	"clew/thread"
)

// A lead is a reason to load an event. Each has a reach of its own, so that a thousand edits do
// not hide the last failure.
type lead int

const (
	failing   lead = iota // it may have failed, or been refused with a reason
	changing              // it changes files
	running               // it may have run a command that failed before, or left one running
	reporting             // it starts a subagent, or reports on background work
	planning              // it may be the latest plan or to-do list, or hold an answer
	leads
)

// A survey goes through the calls of a thread once, from the newest back, and sorts what they
// say into sections.
type survey struct {
	dirs                                             outline.Dirs
	words, plans, files, failures, refusals, pending []*candidate
	// unread is the ref at which each lead's reach ended, if it has more events before that.
	unread [leads]int

	hasPlan, hasTodos bool
	spokeLater        bool                  // a message follows, so a call without a result is no longer running
	changed, failed   map[string]*candidate // by path, and by command
	passed            map[string]int        // the latest run of each command that did not fail
	settled           map[string]bool       // background work that has ended, or is already listed
}

func surveyCalls(t *thread.Thread, options Options) (*survey, error) {
	s := &survey{dirs: options.Dirs, changed: map[string]*candidate{}, failed: map[string]*candidate{}, passed: map[string]int{}, settled: map[string]bool{}}
	var followed [leads]int
	for ref := t.Len(); ref > 0; ref-- {
		wanted := false
		s.spokeLater = s.spokeLater || t.Entry(ref).Kind == thread.Message
		for l, applies := range s.leadsOf(t.Entry(ref)) {
			switch {
			case !applies:
			case options.Reach == 0 || followed[l] < options.Reach:
				followed[l], wanted = followed[l]+1, true
			case s.unread[l] == 0:
				s.unread[l] = ref + 1
			}
		}
		if !wanted {
			continue
		}
		event, err := t.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		s.take(&event)
	}
	return s, nil
}

func (s *survey) leadsOf(e *thread.Entry) (is [leads]bool) {
	if e.Abandoned || e.Kind != thread.ToolCall {
		is[reporting] = !e.Abandoned && e.Kind == thread.Notice && (e.Name == thread.NoticeNotification || e.Name == thread.NoticeHandback)
		return is
	}
	is[failing] = e.MayFail
	is[changing] = e.Action == thread.Edit || e.Action == thread.Write
	is[running] = e.Action == thread.Shell || e.Action == thread.Other
	is[reporting] = e.Action == thread.Spawn
	is[planning] = e.Action == thread.Ask || e.Action == thread.Plan || e.Action == thread.Todo && !s.hasTodos
	return is
}

func (s *survey) take(e *thread.Event) {
	if s.takeBackground(e); e.Tool == nil {
		return
	}
	s.takeWords(e)
	s.takePlan(e)
	s.takeEnding(e)
	for _, op := range e.FileOps(s.dirs.Project) {
		if op.Op != thread.OpRead {
			s.takeChange(e.Ref, op)
		}
	}
}

func (s *survey) takeWords(e *thread.Event) {
	if e.Tool.UserWords == "" {
		return
	}
	occasion := "answering "
	if e.Tool.Denied {
		occasion = "refusing "
	}
	s.words = append(s.words, known(Item{Ref: e.Ref, Label: occasion + thread.OneLine(callLabel(e, s.dirs), labelLength), Text: e.Tool.UserWords}))
}

func (s *survey) takePlan(e *thread.Event) {
	switch tool := e.Tool; {
	case tool.Action == thread.Plan && tool.Plan != "" && !s.hasPlan:
		s.hasPlan = true
		s.plans = append(s.plans, known(Item{Ref: e.Ref, Label: "plan " + outline.RowOf(e, s.dirs).Mark, Text: strings.TrimSpace(tool.Plan)}))
	case (tool.Action == thread.Todo || len(tool.Todos) > 0) && !e.Failed() && !s.hasTodos:
		if s.hasTodos = true; len(tool.Todos) > 0 {
			s.plans = append(s.plans, known(Item{Ref: e.Ref, Label: thread.OneLine("to-do list, "+outline.TodoProgress(tool.Todos), labelLength), Text: checklist(tool.Todos)}))
		}
	}
}

func checklist(todos []thread.TodoItem) string {
	lines := make([]string, len(todos))
	for i, todo := range todos {
		switch lines[i] = "[ ] " + todo.Text; {
		case todo.Done:
			lines[i] = "[x] " + todo.Text
		case todo.Active:
			lines[i] += " (in progress)"
		}
	}
	return strings.Join(lines, "\n")
}

// takeEnding notes a refusal, a failure, or a success that may settle an earlier failure. A file
// tool that fails says little that outlasts the moment, and is left out.
func (s *survey) takeEnding(e *thread.Event) {
	tool := e.Tool
	if tool.Result == nil || tool.Command == "" && !tool.Denied && tool.Action != thread.Other && tool.Action != thread.Spawn {
		return
	}
	item := Item{Ref: e.Ref, Text: strings.TrimSpace(outline.WithoutIdleCD(tool.Command, s.dirs.Project))}
	if item.Text == "" {
		item.Label = callLabel(e, s.dirs)
	}
	key := item.Label + item.Text
	switch newer := s.failed[key]; {
	case tool.Denied:
		item.Outcome = thread.OneLine(tool.UserWords, labelLength)
		s.refusals = append(s.refusals, known(item))
	case !e.Failed():
		if !tool.Background {
			s.passed[key] = max(s.passed[key], e.Ref)
		}
	case newer != nil:
		newer.Earlier = append(newer.Earlier, e.Ref)
	default:
		if len(s.failures) < mostFailures {
			item.Outcome = failure(tool, s.passed[key])
		}
		s.failed[key] = known(item)
		s.failures = append(s.failures, s.failed[key])
	}
}

// failure says why a call failed, and where the same call passed afterwards, if it did.
func failure(tool *thread.Tool, passedAt int) string {
	why := cmp.Or(outline.Cause(tool), "no output")
	if tool.Result.ExitCode != 0 {
		why = fmt.Sprintf("exit %d: %s", tool.Result.ExitCode, why)
	}
	if passedAt > 0 {
		why += fmt.Sprintf(" (it passed later, at #%d)", passedAt)
	}
	return why
}

func (s *survey) takeChange(ref int, op thread.FileOp) {
	path := op.Path
	if newer := s.changed[path]; newer != nil {
		if last := len(newer.Earlier) - 1; ref != newer.Ref && (last < 0 || ref != newer.Earlier[last]) {
			newer.Earlier = append(newer.Earlier, ref)
		}
		return
	}
	item := Item{Ref: ref, Label: string(op.Op) + " " + s.dirs.Short(path)}
	if op.MovedTo != "" {
		item.Label += " → " + s.dirs.Short(op.MovedTo)
	}
	item.Label = thread.OneLine(item.Label, outline.PreviewLength)
	s.changed[path] = known(item)
	s.files = append(s.files, s.changed[path])
}

// takeBackground lists work that was started and has no later report.
func (s *survey) takeBackground(e *thread.Event) {
	tool, run := e.Tool, ""
	if e.Workflow != nil {
		run = e.Workflow.RunID
	}
	out := tool != nil && (tool.Background && !e.Failed() || tool.Action == thread.Spawn && tool.Result == nil && !s.spokeLater)
	if tool != nil && !out && (e.Task == "" || e.Failed()) {
		return
	}
	for _, id := range []string{e.Task, e.Subagent, run} {
		out = out && !s.settled[id]
	}
	for _, id := range []string{e.Task, e.Subagent, run} {
		s.settled[id] = id != ""
	}
	if !out || s.unread[reporting] > 0 {
		return
	}
	item := Item{Ref: e.Ref, Label: callLabel(e, s.dirs)}
	switch {
	case run != "":
		item.Outcome = "workflow " + run
	case e.Subagent != "":
		item.Outcome = "subagent @" + e.Subagent
	case e.Task != "":
		item.Outcome = "task " + e.Task
	}
	item.Outcome = thread.OneLine(item.Outcome, labelLength)
	s.pending = append(s.pending, known(item))
}
