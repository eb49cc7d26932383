package recap

import (
	"cmp"
	"slices"
	"strings"

	"clew/outline"
	"clew/outline/outcome"
	"clew/thread"
)

// A lead is a reason to load an event. Each has a reach of its own, so that a thousand edits do
// not hide the last refusal.
type lead int

const (
	failing  lead = iota // it may have failed, or been refused with a reason
	changing             // it changes files
	planning             // it may be the latest plan or to-do list, or hold an answer
	leads
)

// A survey goes through the calls of a thread once, from the newest back. What commands came to is in its report.
type survey struct {
	dirs   outline.Dirs
	report *outcome.Report
	// unread is the ref at which each lead's reach ended, if it has more events before that, and
	// unjudged the same for the report.
	unread   [leads]int
	unjudged int

	words, refusals []*candidate
	failedTools     []*candidate // calls other than commands, which the report does not hold
	files           []*changedFile
	running         []Fact
	plan, todos     *thread.Event
	answer          *Fact

	hasTodos    bool
	todoChanges []*thread.Event // since the latest whole list, newest first
	spokeLater  bool            // a message follows, so a call without a result is no longer running
	changed     map[string]*changedFile
	tried       map[string]bool // the labels of later calls
}

func surveyCalls(t *thread.Thread, options Options) (s *survey, err error) {
	s = &survey{dirs: options.Dirs, changed: map[string]*changedFile{}, tried: map[string]bool{}}
	judged, plain := *t, plainCalls{t.Loader, map[int]bool{}}
	judged.Loader = plain
	s.report, err = outcome.Of(&judged, outcome.Options{Last: options.Reach})
	if err != nil {
		return nil, err
	}
	var followed [leads]int
	commands := 0
	for ref := t.Len(); ref > 0; ref-- {
		entry, wanted := t.Entry(ref), false
		s.spokeLater = s.spokeLater || entry.Kind == thread.Message
		if entry.Action == thread.Shell {
			commands++
		}
		if options.Reach > 0 && commands > options.Reach && s.unjudged == 0 {
			s.unjudged = ref + 1
		}
		for l, applies := range s.leadsOf(entry) {
			switch {
			case !applies:
			case options.Reach == 0 || followed[l] < options.Reach:
				followed[l], wanted = followed[l]+1, true
			case s.unread[l] == 0:
				s.unread[l] = ref + 1
			}
		}
		if !wanted || plain.refs[ref] {
			continue
		}
		event, err := t.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		s.take(&event)
	}
	s.applyTodoChanges()
	s.takeRunning()
	s.assignCommits()
	return s, nil
}

// plainCalls notes the commands that it loads and that say nothing beyond their outcome, so that
// they need not be loaded again.
type plainCalls struct {
	thread.Loader
	refs map[int]bool
}

func (p plainCalls) Load(ref int, detail thread.Detail) (thread.Event, error) {
	event, err := p.Loader.Load(ref, detail)
	if tool := event.Tool; tool != nil && tool.Action == thread.Shell && !tool.Denied && tool.UserWords == "" {
		p.refs[ref] = !slices.ContainsFunc(tool.Files, func(op thread.FileOp) bool { return op.Op != thread.OpRead })
	}
	return event, err
}

func (s *survey) leadsOf(e *thread.Entry) (is [leads]bool) {
	if e.Abandoned || e.Kind != thread.ToolCall {
		return is
	}
	is[failing] = e.MayFail || e.Action == thread.Spawn && !s.spokeLater || e.Action == thread.Other
	is[changing] = e.Action == thread.Edit || e.Action == thread.Write || e.Action == thread.Shell
	is[planning] = e.Action == thread.Ask || e.Action == thread.Plan || e.Action == thread.Todo && !s.hasTodos
	return is
}

func (s *survey) take(e *thread.Event) {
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
	s.words = append(s.words, known(Item{Ref: e.Ref, Label: occasion + callLabel(e, s.dirs), Text: e.Tool.UserWords}))
	if s.answer == nil {
		s.answer = &Fact{e.Ref, e.Tool.UserWords}
	}
}

func (s *survey) takePlan(e *thread.Event) {
	switch tool := e.Tool; {
	case tool.Action == thread.Plan && tool.Plan != "" && s.plan == nil:
		s.plan = e
	case tool.TodoChange != nil && !e.Failed() && !s.hasTodos:
		s.todoChanges = append(s.todoChanges, e)
	case (tool.Action == thread.Todo || len(tool.Todos) > 0) && !e.Failed() && !s.hasTodos:
		s.hasTodos = true
		if len(tool.Todos) > 0 {
			s.todos = e
		}
	}
}

// applyTodoChanges makes the latest list from the changes to its items. An item that is added when
// all are done begins a new list.
func (s *survey) applyTodoChanges() {
	var list []thread.TodoChange
	for _, e := range slices.Backward(s.todoChanges) {
		change := *e.Tool.TodoChange
		at := slices.IndexFunc(list, func(item thread.TodoChange) bool { return item.ID == change.ID })
		switch {
		case change.Removed && at >= 0:
			list = slices.Delete(list, at, at+1)
		case change.Removed:
		case change.Added && !slices.ContainsFunc(list, func(item thread.TodoChange) bool { return !item.Done }):
			list = []thread.TodoChange{change}
		case change.Added || at < 0:
			list = append(list, change)
		default:
			list[at].Active, list[at].Done = change.Active, change.Done
		}
	}
	if len(list) == 0 {
		return
	}
	s.todos = &thread.Event{Ref: s.todoChanges[0].Ref, Kind: thread.ToolCall, Tool: &thread.Tool{}}
	for _, item := range list {
		s.todos.Tool.Todos = append(s.todos.Tool.Todos, item.TodoItem)
	}
}

// takeEnding notes a refusal, a subagent that is still at work, or the failure of a tool that was
// not called again. A file tool that fails says little that outlasts the moment, and is left out.
func (s *survey) takeEnding(e *thread.Event) {
	tool := e.Tool
	switch {
	case tool.Denied:
		item := Item{Ref: e.Ref, Text: oneLineCommand(tool.Command, s.dirs), Outcome: thread.OneLine(tool.UserWords, labelLength)}
		if item.Text == "" {
			item.Label = callLabel(e, s.dirs)
		}
		s.refusals = append(s.refusals, known(item))
	case tool.Action == thread.Spawn && tool.Result == nil && !s.spokeLater:
		s.running = append(s.running, Fact{e.Ref, subagentLabel(e.Subagent, outline.Preview(e, s.dirs))})
	case (tool.Action == thread.Other || tool.Action == thread.Spawn) && tool.Command == "" && s.report.PartOf(e.Ref) == 0:
		label := callLabel(e, s.dirs)
		if e.Failed() && !s.tried[label] {
			why := cmp.Or(outline.RowOf(e, s.dirs).Outcome, "no output")
			s.failedTools = append(s.failedTools, known(Item{Ref: e.Ref, Label: label, Outcome: why}))
		}
		s.tried[label] = true
	}
}

func subagentLabel(id, task string) string {
	if id != "" {
		id = "@" + id
	}
	return thread.JoinNonEmpty(" ", "subagent", id) + ": " + task
}

// takeRunning adds the work that outlived its call and has no recorded end.
func (s *survey) takeRunning() {
	for _, call := range s.report.Calls {
		switch {
		case call.Status != outcome.Running || call.Probe:
		case call.Spawn:
			s.running = append(s.running, Fact{call.Ref, subagentLabel(call.Subagent, call.Command)})
		default:
			s.running = append(s.running, Fact{call.Ref, oneLineCommand(call.Command, s.dirs)})
		}
	}
	slices.SortFunc(s.running, func(a, b Fact) int { return b.Ref - a.Ref })
}

func oneLineCommand(command string, dirs outline.Dirs) string {
	command = outline.ShortCommand(strings.TrimSpace(command), dirs.Project)
	return thread.OneLine(strings.ReplaceAll(command, "\n", " ↵ "), labelLength)
}
