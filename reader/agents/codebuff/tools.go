package codebuff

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

var toolNames = tools.Table{
	Read:   []string{"read_files"},
	Edit:   []string{"str_replace"},
	Shell:  []string{"run_terminal_command"},
	Search: []string{"code_search", "find_files"},
	Spawn:  []string{"spawn_agents"},
	Todo:   []string{"write_todos"},
	Plan:   []string{"create_plan"},
}

func newTool(name, id, input string) *thread.Tool {
	tool := toolNames.New(name, id, input)
	switch args := gjson.ParseBytes(tool.Input); {
	case name == "write_file" && len(tool.Files) == 1 && tool.Files[0].Content != nil:
		// It also takes a snippet, in which an ellipsis stands for the lines that are kept.
		tool.Files[0].Partial = strings.Contains(*tool.Files[0].Content, "...")
	case name == "apply_patch" && args.Get("operation.path").Str != "":
		tool.Files = patchOps(args.Get("operation"))
	case name == "read_files" && args.Get("paths").IsArray():
		tool.Files = readOps(args.Get("paths"))
	}
	return tool
}

// patchOps reads an operation, whose diff is the body of one file's section in an apply_patch envelope.
func patchOps(operation gjson.Result) []thread.FileOp {
	verb, diff := "Update", operation.Get("diff").Str
	switch operation.Get("type").Str {
	case "create_file":
		verb = "Add"
		if strings.HasPrefix(diff, "@@") {
			_, diff, _ = strings.Cut(diff, "\n")
		}
	case "delete_file":
		verb, diff = "Delete", ""
	}
	section := "*** " + verb + " File: " + operation.Get("path").Str + "\n" + diff
	return patch.ParseEnvelope("*** Begin Patch\n" + strings.TrimSuffix(section, "\n") + "\n*** End Patch\n")
}

func readOps(paths gjson.Result) (ops []thread.FileOp) {
	for _, item := range paths.Array() {
		op := thread.FileOp{Path: item.Str, Op: thread.OpRead}
		if item.IsObject() {
			op.Path, op.FromLine, op.Lines = item.Get("path").Str, int(item.Get("offset").Int()), int(item.Get("limit").Int())
		}
		if op.Path != "" {
			ops = append(ops, op)
		}
	}
	return ops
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
	tool.Result = result
	if len(texts) == 0 {
		judgeByWording(tool)
	}
	if tool.Action == thread.Write && len(tool.Files) == 1 && strings.Contains(result.Text, "Created") {
		tool.Files[0].Partial = false
	}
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
