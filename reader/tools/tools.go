// Package tools maps the tool calls of all agents onto one vocabulary. Each agent names its tools
// in a Table of its own. The many names of the same few parameters are known here, so that a reader
// only adds what its format records beside the call.
package tools

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

// As returns a call that does what action says, whatever its name. input is the recorded JSON, or free text.
func As(action thread.Action, name, callID, input string) *thread.Tool {
	tool := &thread.Tool{CallID: callID, Action: action, Input: validJSON(input)}
	args := gjson.ParseBytes(tool.Input)
	switch tool.Action {
	case thread.Read:
		tool.Files = readOps(args)
	case thread.Write:
		tool.Files = writeOps(args)
	case thread.Edit:
		tool.Files = editOps(name, args)
	case thread.Shell:
		tool.Command, tool.Dir = CommandLine(first(args, commandKeys)), text(args, dirKeys)
		if args.Type == gjson.String {
			tool.Command = args.Str
		}
	case thread.Search:
		tool.Subject = searchSubject(args)
	case thread.Spawn:
		tool.Subject = text(args, taskKeys)
		if kind := text(args, agentTypeKeys); kind != "" {
			tool.Subject = strings.TrimSpace("[" + kind + "] " + tool.Subject)
		}
	case thread.Todo:
		tool.Todos = todos(first(args, todoListKeys))
	case thread.Plan:
		tool.Plan = text(args, planKeys)
	case thread.Ask:
		tool.Subject = questions(args)
	}
	if tool.Subject == "" && tool.Command == "" && tool.Plan == "" && len(tool.Files)+len(tool.Todos) == 0 {
		tool.Subject = cmp.Or(text(args, subjectKeys), text(args, pathKeys), args.Str)
	}
	return tool
}

func validJSON(input string) json.RawMessage {
	if strings.TrimSpace(input) == "" {
		return json.RawMessage("{}")
	}
	if jsonl.Valid(input) {
		return json.RawMessage(input)
	}
	return gjson.AppendJSONString(nil, input)
}

// first returns the value of the first of keys that args has and is not blank.
func first(args gjson.Result, keys []string) gjson.Result {
	var best gjson.Result
	rank := len(keys)
	args.ForEach(func(key, value gjson.Result) bool {
		for i := range rank {
			if key.Str == keys[i] && value.Type != gjson.Null && (value.Type != gjson.String || strings.TrimSpace(value.Str) != "") {
				best, rank = value, i
				break
			}
		}
		return rank > 0
	})
	return best
}

func text(args gjson.Result, keys []string) string { return first(args, keys).Str }

// CommandLine returns a command that is recorded as a string or as a list of arguments. Of a list
// that only hands a script to a shell, it returns the script.
func CommandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.String())
	}
	if len(words) == 3 && (words[1] == "-c" || words[1] == "-lc" || strings.EqualFold(words[1], "-command")) {
		return words[2]
	}
	return strings.Join(words, " ")
}

func searchSubject(args gjson.Result) string {
	pattern, place := text(args, patternKeys), text(args, searchPlaceKeys)
	if pattern != "" && place != "" {
		return pattern + " in " + place
	}
	return cmp.Or(pattern, place)
}

func todos(list gjson.Result) (items []thread.TodoItem) {
	if list.Type == gjson.String {
		return Checklist(list.Str)
	}
	for _, item := range list.Array() {
		status := strings.ReplaceAll(strings.ToLower(item.Get("status").Str), "-", "_")
		items = append(items, thread.TodoItem{
			Text:   cmp.Or(text(item, todoTextKeys), item.Str),
			Active: status == "in_progress",
			Done:   status == "completed" || status == "done" || item.Get("completed").Bool(),
		})
	}
	return items
}

// Checklist reads a to-do list that is written as Markdown.
func Checklist(markdown string) (items []thread.TodoItem) {
	for line := range strings.Lines(markdown) {
		if box := strings.TrimLeft(line, " \t-*"); len(box) > 3 && box[0] == '[' && box[2] == ']' {
			items = append(items, thread.TodoItem{Text: strings.TrimSpace(box[3:]), Done: box[1]|0x20 == 'x'})
		}
	}
	return items
}

func questions(args gjson.Result) string {
	var asked []string
	for _, question := range args.Get("questions").Array() {
		asked = append(asked, cmp.Or(text(question, questionKeys), question.Str))
	}
	return cmp.Or(strings.Join(asked, " "), text(args, questionKeys))
}
