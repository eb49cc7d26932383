package vscode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/tools"
	"clew/thread"
)

// newTool returns the call of a toolInvocationSerialized part. recorded may be nil.
func newTool(call gjson.Result, recorded *roundsCall) *thread.Tool {
	if recorded == nil {
		recorded = &roundsCall{}
	}
	data, name := call.Get("toolSpecificData"), call.Get("toolId").Str
	command := cmp.Or(data.Get("commandLine.userEdited").Str, data.Get("commandLine.toolEdited").Str, data.Get("commandLine.original").Str, data.Get("command").Str)
	switch action := actionOf(call); {
	case action == thread.Spawn:
		name = "runSubagent"
	case action == thread.Todo:
		name = "manage_todo_list"
	case action == thread.Shell:
		name = "run_in_terminal"
	case action == thread.Other && tools.ActionOf(recorded.name) != thread.Spawn:
		name = recorded.name
	}
	tool := tools.New(name, call.Get("toolCallId").Str, cmp.Or(recorded.arguments, shownInput(call, command)))
	args := gjson.ParseBytes(tool.Input)
	switch tool.Action {
	case thread.Shell:
		tool.Command, tool.Background = cmp.Or(command, tool.Command), args.Get("isBackground").Bool()
	case thread.Read:
		if uris := call.Get("invocationMessage.uris"); tool.Files == nil && uris.IsObject() {
			uris.ForEach(func(_, uri gjson.Result) bool {
				tool.Files = append(tool.Files, thread.FileOp{Path: pathOf(uri), Op: thread.OpRead})
				return true
			})
		}
	case thread.Edit:
		if tool.Files == nil {
			for _, replacement := range args.Get("replacements").Array() { // each names its own file
				tool.Files = append(tool.Files, tools.New(name, "", replacement.Raw).Files...)
			}
		}
	}
	if tool.Subject == "" && tool.Command == "" && len(tool.Files)+len(tool.Todos) == 0 {
		tool.Subject = cmp.Or(markdown(call.Get("pastTenseMessage")), markdown(call.Get("invocationMessage")))
	}
	addResult(tool, call, recorded.result)
	return tool
}

// shownInput returns what a part itself holds of a call's arguments.
func shownInput(call gjson.Result, command string) string {
	switch data := call.Get("toolSpecificData"); data.Get("kind").Str {
	case "terminal":
		return `{"command":` + string(gjson.AppendJSONString(nil, command)) + "}"
	case "subagent":
		return data.Get("{description,agentName,prompt}").Raw
	case "todoList":
		return data.Get("{todoList}").Raw
	case "input":
		return data.Get("rawInput").Raw
	}
	return call.Get("resultDetails.input").String()
}

// The values of isConfirmed.type for a call that the person did not let run.
const (
	denied  = "0"
	skipped = "5"
)

func addResult(tool *thread.Tool, call, recorded gjson.Result) {
	data, details, confirmed := call.Get("toolSpecificData"), call.Get("resultDetails"), call.Get("isConfirmed")
	refusal := confirmed.Get("type").Raw
	tool.Denied = confirmed.Type == gjson.False || refusal == denied || refusal == skipped
	result := &thread.Result{
		Text:     cmp.Or(resultText(recorded), data.Get("terminalCommandOutput.text").Str, data.Get("result").Str, shownOutput(details)),
		ExitCode: int(data.Get("terminalCommandState.exitCode").Int()),
	}
	// A tool that fails is not marked: the client only tells the model so.
	failed := slices.ContainsFunc([]string{"ERROR while calling tool", "ERROR: ", "String replacement failed", "Applying patch failed"},
		func(sign string) bool { return tool.Action != thread.Shell && strings.HasPrefix(result.Text, sign) })
	result.Error = failed || tool.Denied || result.ExitCode != 0 || details.Get("isError").Bool()
	if result.Error || recorded.Exists() || call.Get("isComplete").Type != gjson.False {
		tool.Result = result
	}
}

func shownOutput(details gjson.Result) string {
	var lines []string
	for _, item := range details.Get("output").Array() {
		if kind := item.Get("mimeType").Str; item.Get("isText").Bool() || kind == "" && item.Get("isText").Type != gjson.False {
			lines = append(lines, markdown(item))
		} else {
			lines = append(lines, mediaPlaceholder(kind))
		}
	}
	return strings.Join(lines, "\n")
}

func mediaPlaceholder(mimeType string) string {
	if strings.HasPrefix(mimeType, "image/") {
		return thread.Placeholder("image")
	}
	return thread.Placeholder("data")
}

// resultText returns the text of one of toolCallResults.
func resultText(result gjson.Result) string {
	var lines []string
	for _, item := range result.Get("content").Array() {
		switch value, kind := item.Get("value"), item.Get("mimeType").Str; {
		case value.Type == gjson.String && !strings.HasPrefix(kind, "image/"):
			lines = append(lines, value.Str)
		case kind != "":
			lines = append(lines, mediaPlaceholder(kind))
		default:
			lines = append(lines, string(appendTree(nil, value.Get("node"), 0)))
		}
	}
	return strings.Join(lines, "\n")
}

// appendTree appends the text of a rendered prompt element, depth first.
func appendTree(text []byte, node gjson.Result, depth int) []byte {
	const deepest = 200 // each level is scanned again, and real trees have a few
	var own, children gjson.Result
	node.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "text":
			own = value
		case "children":
			children = value
		case "lineBreakBefore":
			if value.Bool() && len(text) > 0 && text[len(text)-1] != '\n' {
				text = append(text, '\n')
			}
		}
		return true
	})
	if text = append(text, own.Str...); depth == deepest {
		return append(text, " "+thread.Placeholder("nested too deeply")+" "...)
	}
	for _, child := range children.Array() {
		text = appendTree(text, child, depth+1)
	}
	return text
}
