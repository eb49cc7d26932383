package cline

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Read:   []string{"read_files"},
	Edit:   []string{"editor", "replace_in_file"},
	Write:  []string{"write_to_file"},
	Shell:  []string{"run_commands", "execute_command"},
	Search: []string{"search_codebase", "search_files", "list_files", "list_code_definition_names"},
	Ask:    []string{"ask_question", "ask_followup_question"},
}

// decodeMessage reads a message of a session.
func decodeMessage(message kit.Value, out *kit.Out) {
	out.Time, out.UUID = kit.FromMillis(message.Get("ts").Int()), message.Get("id")
	out.Key = out.UUID.Str()
	out.Mark("message")
	content, metadata := message.Get("content"), message.Get("metadata")
	words := func(e *thread.Event) { e.Text = strings.TrimSpace(kit.Words(content)) }
	switch role := message.Get("role").Str(); {
	case metadata.Get("displayRole").Is("error"):
		out.Event(thread.Notice, thread.NoticeAPIError, words)
	case metadata.Get("displayOnly").IsTrue():
		out.Event(thread.Notice, "info", words)
	case role == "assistant":
		addReply(message, out)
	case role == "user":
		span := metadata.Get("userRunSpan")
		addUser(content, span.IsNumber() && span.Int() == 0, out)
	default:
		out.Unknown(cmp.Or(role, "message"))
	}
}

func addReply(message kit.Value, out *kit.Out) {
	model := message.Get("modelInfo", "id").Str()
	out.Latest(func(s *thread.Session) { s.Model = model })
	if metrics := message.Get("metrics"); metrics.IsObject() {
		out.Usage(func() thread.Usage {
			return kit.WithoutCached(thread.Usage{
				Key: out.Key, Model: model, Cost: metrics.Get("cost").Float(),
				Input: metrics.Get("inputTokens").Int(), Output: metrics.Get("outputTokens").Int(),
				CacheRead: metrics.Get("cacheReadTokens").Int(), CacheWrite: metrics.Get("cacheWriteTokens").Int(),
			})
		})
	}
	for block := range message.Get("content").Elements() {
		if block.Get("type").Is("tool_use") {
			addCall(block.Get("id").Str(), block.Get("name").Str(), block.Get("input").Raw, out)
		} else {
			out.Reply(block)
		}
	}
}

// addCall adds a call whose input is made only if it is loaded.
func addCall(id, name string, input func() string, out *kit.Out) {
	action := toolNames.ActionOf(name)
	if name == "editor" && isCreation(gjson.Parse(input())) {
		action = thread.Write
	}
	out.Call(id, name, action, func(e *thread.Event) { e.Tool = newTool(action, name, id, input()) })
}

func isCreation(args gjson.Result) bool {
	return args.Get("old_text").Type == gjson.Null && args.Get("insert_line").Type == gjson.Null
}

// newTool completes the calls that are batches, and those with parameters of their own.
func newTool(action thread.Action, name, id, input string) *thread.Tool {
	tool, args := tools.As(action, name, id, input), gjson.Parse(input)
	switch name {
	case "read_files":
		for _, file := range args.Get("files").Array() {
			tool.Files = append(tool.Files, tools.As(thread.Read, name, id, file.Raw).Files...)
		}
	case "run_commands":
		tool.Command = joinBatch(args.Get("commands"), "\n")
	case "search_codebase":
		tool.Subject = joinBatch(args.Get("queries"), ", ")
	case "search_files":
		tool.Subject = thread.JoinNonEmpty(" in ", args.Get("regex").Str, args.Get("path").Str)
	case "spawn_agent":
		tool.Subject = args.Get("task").Str
	case "submit_and_exit":
		tool.Subject = args.Get("summary").Str
	}
	switch {
	case len(tool.Files) != 1:
	case name == "editor" && action == thread.Write:
		tool.Files[0].Content = new(args.Get("new_text").Str)
	case name == "replace_in_file":
		tool.Files[0].Replacements = replacementsIn(args.Get("diff").Str)
	}
	return tool
}

func joinBatch(batch gjson.Result, separator string) string {
	var items []string
	for _, item := range batch.Array() {
		items = append(items, item.String())
	}
	return strings.Join(items, separator)
}

var (
	wrapped    = kit.Pattern(`(?s)^<user_(?:input|command)\b[^>]*>(.*)</user_(?:input|command)>$`)
	modeNotice = kit.Pattern(`(?s)<mode_notice>.*?</mode_notice>`)
)

func addUser(content kit.Value, injected bool, out *kit.Out) {
	var typed []string
	for block := range content.Elements() {
		if block.Get("type").Is("tool_result") {
			result := out.Result(block.Get("tool_use_id").Str(), func(e *thread.Event) { setResult(e.Tool, block) })
			result.Name = block.Get("name").Str()
			continue
		}
		text := strings.TrimSpace(kit.Words(block))
		if injected {
			out.Event(thread.Extra, "context", kit.Literal(text))
			continue
		}
		text = strings.TrimSpace(modeNotice().ReplaceAllString(text, "\n"))
		typed = append(typed, wrapped().ReplaceAllString(text, "$1"))
	}
	out.Said(thread.User, strings.Join(typed, "\n"))
}

// setResult reads a result that is a list with an outcome for each item of a batch, one such outcome
// written into a string, or plain text.
func setResult(tool *thread.Tool, block kit.Value) {
	content := block.Get("content")
	if inner := kit.Parse(content.Str()); inner.Get("success").Exists() || tool.Action == thread.Spawn && inner.Get("text").Exists() {
		content = inner
	}
	var texts []string
	var succeeded []bool
	for item := range content.Elements() {
		failed := item.Get("success").IsFalse()
		succeeded = append(succeeded, !failed)
		tool.Result.Error = tool.Result.Error || failed
		if item.Get("success").Exists() {
			texts = append(texts, cmp.Or(item.Get("result").Text(), item.Get("error").Text()))
		} else {
			texts = append(texts, kit.Words(item))
		}
	}
	tool.Result.Text = strings.Join(texts, "\n")
	tool.Result.Error = tool.Result.Error || block.Get("is_error").IsTrue()
	if tool.Result.Error {
		tools.SetExitCode(tool, "[Command exited with code ")
		for i := range min(len(tool.Files), len(succeeded)) {
			tool.Files[i].Applied = tool.Action == thread.Read && succeeded[i] && len(succeeded) > 1
		}
	} else if tool.Action == thread.Ask {
		tool.UserWords = tool.Result.Text
	}
	tools.SetListing(tool, " | ")
}
