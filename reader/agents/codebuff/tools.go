package codebuff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Read:   []string{"read_files"},
	Edit:   []string{"str_replace"},
	Shell:  []string{"run_terminal_command"},
	Search: []string{"code_search"},
	Spawn:  []string{"spawn_agents"},
	Todo:   []string{"write_todos"},
	Plan:   []string{"create_plan"},
}

func newTool(name, id, input string) *thread.Tool {
	tool := toolNames.New(name, id, input)
	// write_file also takes a snippet, in which an ellipsis stands for the lines that are kept.
	if name == "write_file" && len(tool.Files) == 1 && tool.Files[0].Content != nil {
		tool.Files[0].Partial = strings.Contains(*tool.Files[0].Content, "...")
	}
	return tool
}

func addTool(block kit.Value, out *kit.Out) {
	name, id := block.Get("toolName").Str(), block.Get("toolCallId").Str()
	call := out.Call(id, name, toolNames.ActionOf(name), func(e *thread.Event) {
		e.Tool = newTool(name, id, block.Get("input").Raw())
		if shown, outputs := block.Get("output"), block.Get("outputRaw"); shown.Exists() || outputs.Exists() {
			setResult(e.Tool, shown.Text(), outputs.JSON())
		}
	})
	call.MayFail = true
}

// setResult records the text that the client showed, or failing that the text of the raw outputs.
// Only those tell a failure.
func setResult(tool *thread.Tool, shown string, outputs gjson.Result) {
	result := &thread.Result{}
	var texts []string
	for _, output := range outputs.Array() {
		value := output.Get("value")
		result.ExitCode = cmp.Or(result.ExitCode, int(value.Get("exitCode").Int()))
		result.Error = result.Error || result.ExitCode != 0 || value.Get("errorMessage").Str != ""
		texts = append(texts, outputText(output))
		if tool.Action == thread.Read {
			keepContents(tool.Files, value)
		}
	}
	result.Text = cmp.Or(shown, strings.Join(texts, "\n"))
	if tool.Action == thread.Write && len(tool.Files) == 1 && strings.Contains(result.Text, "Created") {
		tool.Files[0].Partial = false
	}
	tool.Result = result
}

func outputText(output gjson.Result) string {
	if output.Get("type").Str == "media" {
		return thread.Placeholder("image")
	}
	value := output.Get("value")
	var texts []string
	for _, key := range []string{"stdout", "stderr", "message", "errorMessage"} {
		if text := value.Get(key).Str; text != "" {
			texts = append(texts, text)
		}
	}
	return cmp.Or(strings.Join(texts, "\n"), value.String(), output.Str)
}

// keepContents records what a read saw. The client clips long files, so it is partial.
func keepContents(ops []thread.FileOp, files gjson.Result) {
	for _, file := range files.Array() {
		path, content := file.Get("path").Str, file.Get("content")
		if i := slices.IndexFunc(ops, func(op thread.FileOp) bool { return op.Path == path }); i >= 0 && content.Type == gjson.String {
			ops[i].Content, ops[i].Partial = &content.Str, true
		}
	}
}

func addQuestion(block kit.Value, out *kit.Out) {
	id := block.Get("toolCallId").Str()
	out.Call(id, "ask_user", thread.Ask, func(e *thread.Event) {
		e.Tool = newTool(e.Name, id, block.JSON().Get("{questions}").Raw)
		var answers []string
		for answer := range block.Get("answers").Elements() {
			var words []string
			for _, key := range []string{"selectedOption", "selectedOptions", "otherText"} {
				for word := range answer.Get(key).Elements() {
					words = append(words, word.Str())
				}
			}
			answers = append(answers, thread.JoinNonEmpty(", ", words...))
		}
		if len(answers) > 0 {
			e.Tool.UserWords = strings.Join(answers, "\n")
			e.Tool.Result = &thread.Result{Text: e.Tool.UserWords}
		}
	})
}
