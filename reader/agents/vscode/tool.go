package vscode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// toolNames has each tool under the name that the model calls, and under the id of its part.
var toolNames = tools.Table{
	Read: []string{"copilot_readFile"},
	Edit: []string{
		"replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file",
		"copilot_replaceString", "copilot_multiReplaceString", "copilot_insertEdit", "copilot_applyPatch",
	},
	Write: []string{"create_file", "copilot_createFile"},
	Shell: []string{"run_in_terminal", "copilot_runInTerminal"},
	Search: []string{
		"grep_search", "file_search", "semantic_search",
		"copilot_findTextInFiles", "copilot_findFiles", "copilot_listDirectory", "copilot_searchCodebase",
	},
	Spawn: []string{"runSubagent"},
	Todo:  []string{"manage_todo_list"},
	Ask:   []string{"vscode_askQuestions", "ask_questions", "copilot_askQuestions"},
}

// newTool returns the call of a toolInvocationSerialized part.
func (p *part) newTool() *thread.Tool {
	call := p.value.JSON()
	data, name := call.Get("toolSpecificData"), call.Get("toolId").Str
	line := data.Get("commandLine")
	command := cmp.Or(line.Get("userEdited").Str, line.Get("toolEdited").Str, line.Get("original").Str, data.Get("command").Str)
	tool := tools.As(p.action, cmp.Or(p.recorded.name, name), p.id, cmp.Or(p.recorded.arguments.Text(), shownInput(call, command)))
	args := gjson.ParseBytes(tool.Input)
	switch tool.Action {
	case thread.Shell:
		tool.Command, tool.Background = cmp.Or(command, tool.Command), args.Get("isBackground").Bool()
	case thread.Read:
		if uris := call.Get("invocationMessage.uris"); tool.Files == nil && uris.IsObject() {
			for _, uri := range p.value.Get("invocationMessage", "uris").Fields() {
				tool.Files = append(tool.Files, thread.FileOp{Path: pathOf(uri), Op: thread.OpRead})
			}
		}
	case thread.Edit:
		if tool.Files == nil {
			for _, replacement := range args.Get("replacements").Array() { // each names its own file
				tool.Files = append(tool.Files, tools.As(thread.Edit, name, "", replacement.Raw).Files...)
			}
		}
	}
	if tool.Subject == "" && tool.Command == "" && len(tool.Files)+len(tool.Todos) == 0 {
		tool.Subject = cmp.Or(markdown(p.value.Get("pastTenseMessage")), markdown(p.value.Get("invocationMessage")))
	}
	addResult(tool, call, p.recorded.result)
	if tool.Action == thread.Ask {
		addAnswers(tool, p.form)
	}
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

func addResult(tool *thread.Tool, call gjson.Result, recorded kit.Value) {
	data, details, confirmed := call.Get("toolSpecificData"), call.Get("resultDetails"), call.Get("isConfirmed")
	refusal := confirmed.Get("type").Raw
	tool.Denied = confirmed.Type == gjson.False || refusal == denied || refusal == skipped
	result := &thread.Result{
		Text:     cmp.Or(resultText(recorded), data.Get("terminalCommandOutput.text").Str, data.Get("result").Str, shownOutput(details)),
		ExitCode: int(data.Get("terminalCommandState.exitCode").Int()),
	}
	// A tool that fails is not marked: the client only tells the model so.
	failed := tool.Action != thread.Shell && kit.HasAnyPrefix(result.Text,
		"ERROR while calling tool", "ERROR: ", "String replacement failed", "Applying patch failed")
	result.Error = failed || tool.Denied || result.ExitCode != 0 || details.Get("isError").Bool()
	if result.Error || recorded.Exists() || call.Get("isComplete").Type != gjson.False {
		tool.Result = result
	}
}

func shownOutput(details gjson.Result) string {
	var lines []string
	for _, item := range details.Get("output").Array() {
		if kind := item.Get("mimeType").Str; item.Get("isText").Bool() || kind == "" && item.Get("isText").Type != gjson.False {
			lines = append(lines, cmp.Or(item.Str, item.Get("value").Str))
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
func resultText(result kit.Value) string {
	var lines []string
	for item := range result.Get("content").Objects() {
		switch value, kind := item.Get("value"), item.Get("mimeType").Str(); {
		case value.IsString() && !strings.HasPrefix(kind, "image/"):
			lines = append(lines, value.Str())
		case kind != "":
			lines = append(lines, mediaPlaceholder(kind))
		default:
			lines = append(lines, string(appendTree(nil, value.Get("node"), 0)))
		}
	}
	return strings.Join(lines, "\n")
}

// appendTree appends the text of a rendered prompt element, depth first.
func appendTree(text []byte, node kit.Value, depth int) []byte {
	const deepest = 200 // each level is scanned again, and real trees have a few
	if node.Get("lineBreakBefore").IsTrue() && len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	text = append(text, node.Get("text").Str()...)
	if depth == deepest {
		return append(text, " "+thread.Placeholder("nested too deeply")+" "...)
	}
	for child := range node.Get("children").Objects() {
		text = appendTree(text, child, depth+1)
	}
	return text
}
