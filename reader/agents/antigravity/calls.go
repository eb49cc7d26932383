package antigravity

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Read:   []string{"view_file"},
	Edit:   []string{"replace_file_content", "multi_replace_file_content"},
	Write:  []string{"write_to_file"},
	Shell:  []string{"run_command"},
	Search: []string{"grep_search", "find_by_name", "search_web", "codebase_search"},
	Spawn:  []string{"invoke_subagent"},
	Ask:    []string{"ask_question"},
}

func addCalls(step kit.Value, out *kit.Out) {
	for call := range step.Get("tool_calls").Objects() {
		name := call.Get("name").Str()
		out.Call("", name, toolNames.ActionOf(name), func(e *thread.Event) {
			e.Tool = newTool(e.Name, call, step, out.Session.Path)
		})
	}
}

func newTool(name string, call, step kit.Value, path string) *thread.Tool {
	args := call.Get("args").JSON()
	if args.Type == gjson.Null {
		args = call.Get("arguments").JSON()
	}
	input, whole := args.String(), !step.Get("truncated_fields").Mentions("tool_calls")
	if encodesTwice(args, path) {
		var decoded bool
		input, decoded = decodeArgs(args)
		whole = whole && decoded
	}
	tool := toolNames.New(name, call.Get("id").Str(), input)
	for i := range tool.Files {
		if op := &tool.Files[i]; !whole {
			op.Partial, op.Replacements = true, nil
		}
	}
	if tool.Action == thread.Spawn {
		var tasks []string
		for _, asked := range gjson.GetBytes(tool.Input, "Subagents").Array() {
			tasks = append(tasks, taskOf(asked))
		}
		tool.Subject = cmp.Or(strings.Join(tasks, "; "), tool.Subject)
	}
	return tool
}

// encodesTwice goes by the file's name, and in a renamed copy by whether an argument is in quotes.
func encodesTwice(args gjson.Result, path string) bool {
	if !args.IsObject() || jsonl.PlainBase(path) == fullName {
		return false
	}
	quoted := isClipped(path)
	for _, value := range args.Map() {
		quoted = quoted || strings.HasPrefix(value.Str, `"`) && jsonl.Valid(value.Str)
	}
	return quoted
}

// decodeArgs decodes each argument once. One that does not decode is kept, and was probably clipped.
func decodeArgs(args gjson.Result) (input string, whole bool) {
	var members []string
	whole = true
	for key, value := range args.ForEach {
		raw := value.Raw
		if value.Type == gjson.String && jsonl.Valid(value.Str) {
			raw = value.Str
		} else if value.Type == gjson.String {
			whole = false
		}
		members = append(members, key.Raw+":"+raw)
	}
	return "{" + strings.Join(members, ",") + "}", whole
}

func addResult(step kit.Value, out *kit.Out) {
	result := out.Result("", func(e *thread.Event) {
		if e.Kind == thread.ToolCall {
			setResult(e, step)
		} else { // it answers no call
			e.Text = markClipped(strings.TrimSpace(output(step)), step, "content")
		}
	})
	result.Name, result.Tag = thread.NoticeNotification, step.Get("type").Str()
	if step.Get("type").Is(errorType) {
		result.Name = thread.NoticeAPIError
	}
	result.MayFail = isMarkedFailed(step) || step.Get("exit_code").Exists() || step.Get("content").Mentions("The command ")
}

func isMarkedFailed(step kit.Value) bool {
	status := step.Get("status")
	return step.Get("type").Is(errorType) || status.Is("ERROR") || status.Is("CANCELED")
}

// exitCodeIn returns the code in the sentence that opens a command's result, or 0.
func exitCodeIn(output string) int {
	sentence, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	for _, opening := range [...]string{"The command failed with exit code:", "The command exited with code"} {
		if rest, found := strings.CutPrefix(sentence, opening); found {
			var code int
			_, _ = fmt.Sscanf(rest, "%d", &code) // it stays 0 without a number
			return code
		}
	}
	return 0
}

func setResult(call *thread.Event, step kit.Value) {
	tool, result := call.Tool, call.Tool.Result
	result.Text, result.ExitCode = output(step), int(step.Get("exit_code").Int())
	if !step.Get("exit_code").Exists() && (tool.Action == thread.Shell || tool.Action == thread.Other) {
		result.ExitCode = exitCodeIn(result.Text)
	}
	result.Error = result.ExitCode != 0 || isMarkedFailed(step)
	tool.Background = step.Get("status").Is("RUNNING") && !result.Error
	tools.SetListing(tool, ": ")
	if tool.Action == thread.Ask && !result.Error {
		tool.UserWords = result.Text
	}
	result.Text = markClipped(result.Text, step, "content")
	if tool.Action != thread.Spawn {
		return
	}
	if ids := createdIDs(result); len(ids) > 0 {
		call.Subagent = ids[0]
	}
}

func taskOf(asked gjson.Result) string { return cmp.Or(asked.Get("Role").Str, asked.Get("Prompt").Str) }

// createdIDs returns the conversations that a result of invoke_subagent names.
func createdIDs(result *thread.Result) (ids []string) {
	if result == nil {
		return nil
	}
	for _, after := range strings.Split(result.Text, `"conversationId"`)[1:] {
		if id := gjson.Parse(strings.TrimLeft(after, ": \t\r\n")).Str; id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
