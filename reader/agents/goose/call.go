package goose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

const (
	declined = "The user has declined to run this tool"
	exited   = "Command exited with code "
)

var toolNames = tools.Table{Search: []string{"tree"}, Spawn: []string{"delegate", "subagent"}}

// actionOf knows the tools of goose's own extensions. Those of others keep their prefix, so that
// "jira__create" writes no file.
func actionOf(name string, arguments kit.Value) thread.Action {
	extension, bare, prefixed := strings.Cut(name, "__")
	if prefixed && slices.Contains([]string{"developer", "todo", "summon"}, extension) {
		name = bare
	}
	switch {
	case name != "text_editor":
		return toolNames.ActionOf(name)
	case arguments.Get("command").Is("view"):
		return thread.Read
	case arguments.Get("command").Is("write"):
		return thread.Write
	}
	return thread.Edit
}

// addCall adds a request. One that the model garbled has no name, and fails by itself.
func addCall(request kit.Value, out *kit.Out, identify kit.Fill) {
	id, call := request.Get("id").Str(), request.Get("toolCall")
	name, arguments := call.Get("value", "name").Str(), call.Get("value", "arguments")
	action, malformed := actionOf(name, arguments), call.Get("status").Is("error")
	item := out.Call(id, name, action, func(e *thread.Event) {
		identify(e)
		e.Tool = newTool(action, name, id, arguments.JSON())
		if e.Tool.Background {
			e.Task = e.Subagent
		}
		if malformed {
			e.Tool.Result = &thread.Result{Text: errorText(call.Get("error").JSON()), Error: true, Time: e.Time}
		}
	})
	item.MayFail = malformed
}

func newTool(action thread.Action, name, id string, arguments gjson.Result) *thread.Tool {
	tool := tools.As(action, name, id, arguments.Raw)
	switch tool.Action {
	case thread.Spawn:
		tool.Subject = cmp.Or(instructions(arguments), tool.Subject, arguments.Get("source").Str)
		tool.Background = arguments.Get("async").Bool()
	case thread.Todo:
		tool.Todos = tools.Checklist(arguments.Get("content").Str)
	case thread.Edit:
		if before := arguments.Get("before"); before.Type == gjson.String && len(tool.Files) == 1 {
			tool.Files[0].Replacements = []thread.Replacement{{Old: before.Str, New: arguments.Get("after").Str}}
		}
	case thread.Read:
		if from, to := arguments.Get("view_range.0").Int(), arguments.Get("view_range.1").Int(); from > 0 && len(tool.Files) == 1 {
			tool.Files[0].FromLine, tool.Files[0].Lines = int(from), int(max(to-from+1, 0))
		}
	}
	return tool
}

func instructions(arguments gjson.Result) string {
	return strings.TrimSpace(cmp.Or(arguments.Get("instructions").Str, arguments.Get("prompt").Str))
}

func errorText(failure gjson.Result) string {
	return cmp.Or(failure.Get("message").Str, failure.String())
}

// addResult adds a response. That of a call that starts a subagent or waits for one names it.
func addResult(response kit.Value, out *kit.Out, identify kit.Fill) {
	result := response.Get("toolResult")
	meta := result.Get("value", "_meta")
	subagent := meta.Get("subagent_session_id").Str()
	item := out.Result(response.Get("id").Str(), func(e *thread.Event) {
		if e.UUID == "" && e.Name == "unknown" { // its call is lost
			identify(e)
		}
		setResult(e.Tool, result.JSON())
		if status := meta.Get("task_status").Str(); status != "" {
			e.Tool.Followup = &thread.Followup{Task: subagent, State: thread.ParseTaskState(status)}
		}
	})
	item.MayFail, item.Subagent = mayFail(result), subagent
}

// mayFail is the part of setResult that needs no text decoded.
func mayFail(result kit.Value) bool {
	return result.Get("status").Is("error") || result.Get("value", "isError").JSON().Bool() || result.Mentions("declined") ||
		result.Get("value", "structuredContent", "exit_code").JSON().Int() != 0
}

func setResult(tool *thread.Tool, recorded gjson.Result) {
	result, value := tool.Result, recorded.Get("value")
	result.Error = result.Error || value.Get("isError").Bool()
	switch {
	case recorded.Get("status").Str == "error":
		result.Text, result.Error = errorText(recorded.Get("error")), true
	case value.IsArray():
		result.Text = resultText(value.Array())
	default:
		result.Text = cmp.Or(resultText(value.Get("content").Array()), value.Get("structuredContent").Raw)
	}
	if tool.Action == thread.Shell {
		result.ExitCode = int(value.Get("structuredContent.exit_code").Int())
		if i := strings.LastIndex(result.Text, exited); i >= 0 && result.Error && result.ExitCode == 0 {
			code, _, _ := strings.Cut(result.Text[i+len(exited):], "\n") // a note on long output may follow
			result.ExitCode, _ = strconv.Atoi(strings.TrimSpace(code))
		}
	}
	tool.Denied = strings.HasPrefix(result.Text, declined)
	result.Error = result.Error || tool.Denied || result.ExitCode != 0
	if tool.Action == thread.Read && len(tool.Files) == 1 && !result.Error {
		addSeen(tool, value)
	}
}

// addSeen finds a viewed file in the resource that is sent to the model, or else in a listing.
func addSeen(tool *thread.Tool, value gjson.Result) {
	if !value.IsArray() {
		value = value.Get("content")
	}
	if text := value.Get(`#(type=="resource").resource.text`); text.Type == gjson.String {
		tool.Files[0].Content, tool.Files[0].Partial = &text.Str, true // nothing says that it is whole
	} else {
		tools.SetListing(tool, ": ")
	}
}

// resultText leaves out the copy for the person, unless there is no other.
func resultText(items []gjson.Result) string {
	var forModel, forOthers []string
	for _, item := range items {
		audience := item.Get("annotations.audience").Array()
		if len(audience) == 0 || slices.ContainsFunc(audience, func(who gjson.Result) bool { return who.Str == "assistant" }) {
			forModel = append(forModel, itemText(item))
		} else {
			forOthers = append(forOthers, itemText(item))
		}
	}
	return cmp.Or(strings.Join(forModel, "\n"), strings.Join(forOthers, "\n"))
}

// itemText returns the text of a block, or of an item of a result.
func itemText(item gjson.Result) string {
	kind := item.Get("type").Str
	if kind == "text" {
		return item.Get("text").Str
	}
	return cmp.Or(item.Get("resource.text").Str, thread.Placeholder(cmp.Or(kind, "unknown")))
}
