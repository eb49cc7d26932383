package goose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/tools"
	"clew/thread"
)

const (
	unnamed  = "unknown" // a call that the model garbled, or that is lost
	declined = "The user has declined to run this tool"
	exited   = "Command exited with code "
)

func isCall(blockType string) bool {
	return blockType == "toolRequest" || blockType == "frontendToolRequest"
}

func isMalformed(request gjson.Result) bool { return request.Get("toolCall.status").Str == "error" }

func callOf(request gjson.Result) (name string, arguments gjson.Result) {
	value := request.Get("toolCall.value")
	return cmp.Or(value.Get("name").Str, unnamed), value.Get("arguments")
}

// commonName returns the name under which package tools knows what a call does. The tools of
// extensions other than goose's own keep theirs: "jira__create" writes no file.
func commonName(name string, arguments gjson.Result) string {
	if extension, bare, ok := strings.Cut(name, "__"); ok && slices.Contains([]string{"developer", "todo", "summon"}, extension) {
		name = bare
	}
	switch name {
	case "delegate", "subagent":
		return "task"
	case "text_editor":
		if command := arguments.Get("command").Str; command == "view" || command == "write" {
			return command
		}
		return "edit"
	}
	return name
}

func toolOf(block gjson.Result, at time.Time) *thread.Tool {
	name, arguments := callOf(block)
	tool := tools.New(commonName(name, arguments), block.Get("id").Str, arguments.Raw)
	switch tool.Action {
	case thread.Spawn:
		tool.Subject = cmp.Or(instructions(arguments), tool.Subject)
	case thread.Todo:
		tool.Todos = tools.New("todo_write", "", `{"todos":`+cmp.Or(arguments.Get("content").Raw, "[]")+"}").Todos
	case thread.Edit:
		if before := arguments.Get("before"); before.Type == gjson.String && len(tool.Files) == 1 {
			tool.Files[0].Replacements = []thread.Replacement{{Old: before.Str, New: arguments.Get("after").Str}}
		}
	case thread.Read:
		if from, to := arguments.Get("view_range.0").Int(), arguments.Get("view_range.1").Int(); from > 0 && len(tool.Files) == 1 {
			tool.Files[0].FromLine, tool.Files[0].Lines = int(from), int(max(to-from+1, 0))
		}
	}
	if isMalformed(block) {
		tool.Result = &thread.Result{Text: errorText(block.Get("toolCall.error")), Error: true, Time: at}
	} else if block.Get("type").Str == "toolResponse" {
		addResult(tool, block, at)
	}
	return tool
}

func instructions(arguments gjson.Result) string {
	return strings.TrimSpace(cmp.Or(arguments.Get("instructions").Str, arguments.Get("prompt").Str))
}

func errorText(failure gjson.Result) string {
	return cmp.Or(failure.Get("message").Str, failure.String())
}

// mayFail is the part of addResult that needs no text decoded.
func mayFail(response gjson.Result, action thread.Action) bool {
	result := response.Get("toolResult")
	return result.Get("status").Str == "error" || result.Get("value.isError").Bool() || strings.Contains(result.Raw, "declined") ||
		action == thread.Shell && result.Get("value.structuredContent.exit_code").Int() != 0
}

func addResult(tool *thread.Tool, response gjson.Result, at time.Time) {
	recorded := response.Get("toolResult")
	value := recorded.Get("value")
	result := &thread.Result{Time: at, Error: tool.Result != nil || value.Get("isError").Bool()}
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
			result.ExitCode, _ = strconv.Atoi(strings.TrimSpace(result.Text[i+len(exited):]))
		}
	}
	tool.Denied = strings.HasPrefix(result.Text, declined)
	result.Error = result.Error || tool.Denied || result.ExitCode != 0
	if tool.Result = result; tool.Action == thread.Read && len(tool.Files) == 1 && !result.Error {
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
