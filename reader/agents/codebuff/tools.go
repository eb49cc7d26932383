package codebuff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/tools"
	"clew/thread"
)

func newCall(name, id, input string) thread.Event {
	name = cmp.Or(name, "unknown")
	tool := tools.New(name, id, input)
	// write_file also takes a snippet, in which an ellipsis stands for the lines that are kept.
	if name == "write_file" && len(tool.Files) == 1 && tool.Files[0].Content != nil {
		tool.Files[0].Partial = strings.Contains(*tool.Files[0].Content, "...")
	}
	return thread.Event{Kind: thread.ToolCall, Name: name, Tool: tool}
}

func toolBlock(block gjson.Result) thread.Event {
	event := newCall(block.Get("toolName").Str, block.Get("toolCallId").Str, block.Get("input").Raw)
	if shown, outputs := block.Get("output"), block.Get("outputRaw"); shown.Type != gjson.Null || outputs.Type != gjson.Null {
		setResult(event.Tool, shown.String(), outputs)
	}
	return event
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

func askBlock(block gjson.Result) thread.Event {
	event := newCall("ask_user", block.Get("toolCallId").Str, block.Get("{questions}").Raw)
	var answers []string
	for _, answer := range block.Get("answers").Array() {
		var words []string
		for _, key := range []string{"selectedOption", "selectedOptions", "otherText"} {
			for _, word := range answer.Get(key).Array() {
				if word.Str != "" {
					words = append(words, word.Str)
				}
			}
		}
		answers = append(answers, strings.Join(words, ", "))
	}
	if len(answers) > 0 {
		event.Tool.UserWords = strings.Join(answers, "\n")
		event.Tool.Result = &thread.Result{Text: event.Tool.UserWords}
	}
	return event
}
