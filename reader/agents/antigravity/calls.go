package antigravity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

func (s *skeleton) loadCall(event *thread.Event, step gjson.Result, slot slot) error {
	var call gjson.Result
	if calls := slices.DeleteFunc(step.Get("tool_calls").Array(), func(c gjson.Result) bool { return !c.IsObject() }); slot.call < len(calls) {
		call = calls[slot.call]
	}
	args := call.Get("args")
	if args.Type == gjson.Null {
		args = call.Get("arguments")
	}
	input, whole := args.String(), !strings.Contains(step.Get("truncated_fields").Raw, "tool_calls")
	if s.encodesTwice(args) {
		var decoded bool
		input, decoded = decodeArgs(args)
		whole = whole && decoded
	}
	tool := tools.New(event.Name, call.Get("id").Str, input)
	for i := range tool.Files {
		if op := &tool.Files[i]; !whole {
			op.Partial, op.Replacements = true, nil
		}
	}
	if event.Tool = tool; slot.result.Length > 0 {
		result, err := s.file.Fetch(slot.result)
		if err != nil {
			return err
		}
		setResult(tool, result)
	}
	if tool.Action == thread.Spawn {
		describeSpawn(event)
	}
	return nil
}

// encodesTwice goes by the file's name, and in a renamed copy by whether an argument is in quotes.
func (s *skeleton) encodesTwice(args gjson.Result) bool {
	if !args.IsObject() || jsonl.PlainBase(s.file.Path) == fullName {
		return false
	}
	quoted := isClipped(s.file.Path)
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

func setResult(tool *thread.Tool, step gjson.Result) {
	code := int(step.Get("exit_code").Int())
	if code != 0 && !jsonl.Valid(step.Raw) { // gjson guesses at a malformed field, which the scan did not count
		code = 0
	}
	tool.Result = &thread.Result{
		Text: output(step), ExitCode: code, Error: code != 0 || step.Get("type").Str == errorType,
		Time: kit.ParseTime(step.Get("created_at").Str),
	}
	tool.Background = step.Get("status").Str == "RUNNING"
	tools.SetListing(tool, ": ")
	if tool.Action == thread.Ask && !tool.Result.Error {
		tool.UserWords = tool.Result.Text
	}
	tool.Result.Text = markClipped(tool.Result.Text, step, "content")
}

func describeSpawn(call *thread.Event) {
	var tasks []string
	for _, asked := range gjson.GetBytes(call.Tool.Input, "Subagents").Array() {
		tasks = append(tasks, taskOf(asked))
	}
	call.Tool.Subject = cmp.Or(strings.Join(tasks, "; "), call.Tool.Subject)
	if ids := createdIDs(call.Tool.Result); len(ids) > 0 {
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
