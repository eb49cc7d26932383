package copilot

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// editorTool is view, create and edit in one, told apart by its "command". Older releases have it.
const editorTool = "str_replace_editor"

var toolNames = tools.Table{
	Read:   []string{"view"},
	Edit:   []string{"str_replace"},
	Write:  []string{"create"},
	Shell:  []string{"local_shell"},
	Search: []string{"rg"},
	Todo:   []string{"update_todo"},
	Plan:   []string{"exit_plan_mode"},
}

func actionOf(name string, args kit.Value) thread.Action {
	if name != editorTool {
		return toolNames.ActionOf(name)
	}
	if command := args.Get("command").Str(); command == "view" || command == "create" {
		return toolNames.ActionOf(command)
	}
	return thread.Edit
}

// addCall adds a call, whose name is under nameKey.
func addCall(call kit.Value, nameKey string, out *kit.Out) *kit.Item {
	id, name, args := call.Get("toolCallId").Str(), call.Get(nameKey).Str(), call.Get("arguments")
	action := actionOf(name, args)
	item := out.Call(id, name, action, func(e *thread.Event) {
		e.Tool = newTool(action, name, id, args.JSON())
		if e.Tool.Background {
			e.Task = cmp.Or(e.Subagent, args.Get("shellId").Str())
		}
	})
	item.Subagent = args.Get("agent_id").Str()
	return item
}

func newTool(action thread.Action, name, callID string, args gjson.Result) *thread.Tool {
	tool := tools.As(action, name, callID, args.Raw)
	switch mode := args.Get("mode").Str; tool.Action {
	case thread.Spawn, thread.Shell:
		tool.Background = mode == "background" || mode == "async" || args.Get("detach").Bool()
	case thread.Plan:
		tool.Plan = cmp.Or(tool.Plan, args.Get("summary").Str)
	case thread.Read:
		if lines := args.Get("view_range").Array(); len(lines) == 2 && len(tool.Files) == 1 {
			from, to := int(lines[0].Int()), int(lines[1].Int())
			tool.Files[0].FromLine, tool.Files[0].Lines = from, max(to-from+1, 0)
		}
	case thread.Other:
		tool.Subject = cmp.Or(tool.Subject, args.Get("intent").Str)
	}
	return tool
}

// mayFail is the part of complete that needs no text decoded.
func mayFail(data kit.Value) bool {
	exit := data.Get("shellExecution", "exitCode")
	return !data.Get("success").IsTrue() || exit.Int() != 0 || data.Get("error").Exists() ||
		!exit.Exists() && data.Get("result", "content").MentionsNearEnd(exitWords)
}

// complete adds a tool.execution_complete record to its call.
func complete(name string, tool *thread.Tool, data kit.Value) {
	result, failure, output := tool.Result, data.Get("error"), data.Get("result")
	result.Text = cmp.Or(failure.Get("message").Str(), failure.Str(), output.Get("content").Str(), output.Str())
	result.Error = data.Get("success").IsFalse() || failure.Exists()
	if tool.Action == thread.Shell || strings.HasSuffix(name, "_bash") || strings.HasSuffix(name, "_powershell") {
		result.Text, result.ExitCode = cutExitLine(result.Text)
	}
	if code := data.Get("shellExecution", "exitCode"); code.Exists() {
		result.ExitCode = int(code.Int())
	}
	switch {
	case result.Error:
		tool.Denied = failure.Get("code").Is("rejected") || strings.HasPrefix(result.Text, "The user rejected")
		if tool.Denied {
			_, tool.UserWords, _ = strings.Cut(result.Text, "User feedback: ")
		}
	case tool.Action == thread.Ask:
		for _, prefix := range []string{"User selected: ", "User responded: "} {
			if answer, ok := strings.CutPrefix(result.Text, prefix); ok {
				tool.UserWords = answer
			}
		}
	case tool.Action == thread.Read && len(tool.Files) == 1:
		addViewed(tool, data.Get("toolTelemetry").JSON())
	}
	result.Error = result.Error || result.ExitCode != 0
	addFileEdits(tool, data.Get("fileEdits").JSON())
}

// runningShell returns the id of the shell in which a command outlives its call. The last line of the
// result gives it, whether the command was started in the background or the client stopped waiting.
func runningShell(tool *thread.Tool) string {
	text := strings.TrimSpace(tool.Result.Text)
	note := text[strings.LastIndexByte(text, '\n')+1:]
	runsOn := strings.HasPrefix(note, "<command ") && kit.ContainsAny(note, "background", "still running")
	if tool.Action != thread.Shell || !runsOn {
		return ""
	}
	_, rest, _ := strings.Cut(note, "shellId: ")
	return rest[:max(strings.IndexAny(rest, " >"), 0)]
}

const exitWords = " with exit code "

// cutExitLine removes a last line such as "<shellId: 1 completed with exit code 2>".
func cutExitLine(output string) (rest string, code int) {
	trimmed := strings.TrimRight(output, "\n")
	start := strings.LastIndexByte(trimmed, '\n') + 1
	before, number, _ := strings.Cut(trimmed[start:], exitWords)
	code, err := strconv.Atoi(strings.TrimSuffix(number, ">"))
	if err != nil || !strings.HasPrefix(before, "<") {
		return output, 0
	}
	return strings.TrimSuffix(trimmed[:start], "\n"), code
}

// addViewed sets what a view saw. It is the whole file only if the client's telemetry confirms it.
func addViewed(tool *thread.Tool, telemetry gjson.Result) {
	op, text := &tool.Files[0], tool.Result.Text
	switch telemetry.Get("properties.viewType").Str {
	case "directory":
		tool.Subject, tool.Files = op.Path, nil
	case "file":
		metrics := telemetry.Get("metrics")
		// Some releases number the lines, which cannot be told from a file that is a numbered list.
		if strings.HasPrefix(text, strconv.Itoa(max(op.FromLine, 1))+". ") {
			return
		}
		op.Content = &text
		op.Partial = op.FromLine > 0 || metrics.Get("resultLength").Int() != metrics.Get("resultForLlmLength").Int() ||
			kit.ContainsAny(text, "too large", "too long", "truncated")
	}
}

// addFileEdits merges in the changes that the client saw a call make, whose paths are absolute.
func addFileEdits(tool *thread.Tool, edits gjson.Result) {
	for _, edit := range edits.Array() {
		path := edit.Get("path").Str
		if path == "" {
			continue
		}
		at := slices.IndexFunc(tool.Files, func(op thread.FileOp) bool { return mayName(op.Path, path) || mayName(op.MovedTo, path) })
		if at < 0 {
			op := thread.FileOp{Path: path, Op: thread.OpEdit}
			switch edit.Get("kind").Str {
			case "create":
				op.Op = thread.OpWrite
			case "delete":
				op.Op = thread.OpDelete
			}
			at, tool.Files = len(tool.Files), append(tool.Files, op)
		}
		tool.Files[at].Applied = tool.Result.Error
	}
}

// mayName reports whether a path from a call's arguments is the absolute one, seen from some directory.
func mayName(given, absolute string) bool {
	absolute = thread.PathKey(absolute)
	if thread.IsAbs(given) {
		return thread.PathKey(given) == absolute
	}
	tail := path.Clean("/" + strings.ReplaceAll(given, `\`, "/"))
	return strings.HasSuffix(strings.ToLower(absolute), strings.ToLower(tail))
}
