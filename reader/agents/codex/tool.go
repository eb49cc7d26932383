package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
	"clew/thread/patch"
)

func (l *loader) loadCall(s *step, event *thread.Event, detail thread.Detail) {
	tool := newTool(s, l.text(s.located))
	event.Tool = tool
	var ran work
	for _, f := range s.call.facts {
		event.Subagent = cmp.Or(event.Subagent, f.link)
		var item gjson.Result
		if len(f.pieces) > 0 {
			item = l.value(f.located, f.pieces[0].Piece)
		}
		ran.add(f, item, s.call.cwd, detail)
	}
	if s.name == scriptTool || s.name == scriptWaitTool {
		tool.Command = cmp.Or(strings.Join(ran.commands, "\n"), tool.Command)
	}
	if ran.patched {
		tool.Files = nil
	}
	tool.Files = append(tool.Files, ran.files...)
	if tool.Command != "" || len(tool.Files)+len(tool.Todos) > 0 {
		tool.Subject = ""
	}
	if s.name == stdinTool || s.name == scriptWaitTool {
		tool.Followup = &thread.Followup{Task: s.link, Acts: gjson.GetBytes(tool.Input, "chars").Str != ""}
	}
	output := s.call.output
	if output == nil || detail&thread.TextOnly != 0 {
		return
	}
	o := parseOutput(l.text(*output))
	tool.Denied = o.denied || ran.denied
	tool.Result = &thread.Result{
		Text: o.text, Time: kit.FromMillis(output.millis),
		Error: o.failed || ran.failed, ExitCode: cmp.Or(o.exitCode, ran.exitCode),
	}
	if output.running && s.link == "" {
		event.Task, tool.Background = output.link, !s.call.ended
		if s.name != scriptTool {
			tool.Late = ran.late
		}
	}
	if tool.Followup != nil {
		tool.Followup.State, tool.Followup.ExitCode = stateAfter(tool, o), tool.Result.ExitCode
	}
	switch tool.Action {
	case thread.Spawn:
		event.Subagent = cmp.Or(event.Subagent, gjson.Get(o.text, "agent_id").Str)
	case thread.Ask:
		tool.UserWords = answers(o.text)
	}
}

// stateAfter returns how a process or script stands after a poll. A poll that itself fails, or is
// interrupted, has no header and ends nothing.
func stateAfter(poll *thread.Tool, o outcome) thread.TaskState {
	const interruptKey = "\x03"
	switch {
	case !o.headed || o.task != "" || strings.Contains(o.text, aborted):
		return thread.TaskRunning
	case strings.Contains(poll.Subject, interruptKey) || strings.HasPrefix(o.text, "Script terminated"):
		return thread.TaskStopped
	case poll.Result.Error:
		return thread.TaskFailed
	}
	return thread.TaskCompleted
}

// newTool returns what a call's own input says.
func newTool(s *step, input string) *thread.Tool {
	name := s.name
	if s.action == thread.Other {
		name = "" // so that the name alone gives it no action
	}
	tool := toolNames.New(name, s.id, input)
	tool.Action = s.entry().Action
	args := gjson.ParseBytes(tool.Input)
	switch {
	case s.name == scriptTool:
		tool.Command, tool.Todos = literalCommands(input), literalTodos(input)
	case s.name == stdinTool:
		tool.Subject = strings.TrimSpace("process " + s.link + " " + args.Get("chars").Str)
	case s.name == scriptWaitTool && s.link != "":
		tool.Subject = "script " + s.link
	case tool.Command != "" && s.action == thread.Edit:
		_, envelope, _ := strings.Cut(tool.Command, "apply_patch")
		tool.Command, tool.Files = "", patch.ParseEnvelope(envelope)
	}
	dir := thread.Resolve(args.Get("workdir").Str, s.call.cwd)
	for i := range tool.Files {
		op := &tool.Files[i]
		op.Path = thread.Resolve(op.Path, dir)
		if op.MovedTo != "" {
			op.MovedTo = thread.Resolve(op.MovedTo, dir)
		}
	}
	return tool
}

// answers returns what the person chose or typed in reply to request_user_input.
func answers(output string) string {
	var words []string
	for _, answer := range gjson.Get(output, "answers.@values.#.answers|@flatten").Array() {
		words = append(words, answer.String())
	}
	return strings.Join(words, "\n")
}

// work sums up the facts of a call.
type work struct {
	commands                []string
	files                   []thread.FileOp
	patched, failed, denied bool
	exitCode                int
	late                    *thread.Result // of a command that ended after its call was answered
}

func (w *work) add(f fact, item gjson.Result, cwd string, detail thread.Detail) {
	if f.failed && f.decides {
		w.failed, w.denied = true, w.denied || item.Get("status").Str == "declined"
		w.exitCode = cmp.Or(w.exitCode, int(item.Get("exit_code").Int()))
	}
	switch f.fact {
	case commandFact:
		w.commands = append(w.commands, tools.CommandLine(item.Get("command")))
		if !f.decides {
			w.late = &thread.Result{Text: item.Get("aggregated_output").Str, Error: f.failed, ExitCode: int(item.Get("exit_code").Int())}
		}
		if !f.failed {
			w.files = append(w.files, reads(item, cwd, detail)...)
		}
	case patchFact:
		w.patched = true
		if !f.failed || f.decides {
			w.files = append(w.files, changes(item, cwd, !f.failed)...)
		}
	}
}

// reads returns the files that the client saw a command read.
func reads(command gjson.Result, cwd string, detail thread.Detail) (ops []thread.FileOp) {
	parsed := command.Get("parsed_cmd").Array()
	for _, part := range parsed {
		if path := part.Get("path").Str; part.Get("type").Str == "read" && path != "" {
			dir := cmp.Or(kit.PathOfURL(command.Get("cwd").Str), cwd)
			ops = append(ops, thread.FileOp{Path: thread.Resolve(path, dir), Op: thread.OpRead, Applied: true})
		}
	}
	// What cat printed may have been cut, or mixed with what the shell's start-up files print.
	onlyCat := len(parsed) == 1 && len(ops) == 1 && strings.HasPrefix(parsed[0].Get("cmd").Str, "cat ")
	if detail&thread.FileContent != 0 && onlyCat {
		content := command.Get("aggregated_output").Str
		ops[0].Content, ops[0].Partial = &content, true
	}
	return ops
}

// changes returns the operations of a patch in order of path, since the client keeps no order.
func changes(patch gjson.Result, cwd string, applied bool) (ops []thread.FileOp) {
	patch.Get("changes").ForEach(func(path, change gjson.Result) bool {
		op := thread.FileOp{Path: thread.Resolve(path.Str, cwd), Op: thread.OpEdit, Applied: applied}
		var content *string
		if recorded := change.Get("content"); recorded.Type == gjson.String {
			content = &recorded.Str
		}
		switch change.Get("type").Str {
		case "add":
			op.Op, op.Content = thread.OpWrite, content
		case "delete":
			op.Op, op.Before = thread.OpDelete, content
		default:
			op.Hunks, op.MovedTo = change.Get("unified_diff").Str, change.Get("move_path").Str
			op.Hunks = strings.TrimSuffix(op.Hunks, "\n\nMoved to: "+op.MovedTo)
		}
		ops = append(ops, op)
		return true
	})
	slices.SortStableFunc(ops, func(a, b thread.FileOp) int { return strings.Compare(a.Path, b.Path) })
	return ops
}
