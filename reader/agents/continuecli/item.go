package continuecli

import (
	"cmp"
	"strconv"
	"strings"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Edit:   []string{"edit_existing_file", "single_find_and_replace", "multi_edit"},
	Write:  []string{"create_new_file"},
	Shell:  []string{"run_terminal_command"},
	Search: []string{"List", "Search", "grep_search", "file_glob_search", "ls"},
	Spawn:  []string{"Subagent"},
	Ask:    []string{"AskQuestion"},
}

func decodeItem(item kit.Value, out *kit.Out) {
	message := item.Get("message")
	text := strings.TrimSpace(kit.Words(message.Get("content")))
	summary := strings.TrimSpace(item.Get("conversationSummary").Str())
	switch role := message.Get("role").Str(); role {
	case "user":
		out.Said(thread.User, text)
		for attached := range item.Get("contextItems").Objects() {
			out.Extra("attachment", attached.Get("content"))
		}
	case "assistant":
		if text != summary {
			out.Said(thread.Assistant, text)
		}
		addUsage(message, out)
		for state := range item.Get("toolCallStates").Objects() {
			addCall(state, out)
		}
	case "thinking":
		out.Event(thread.Thinking, "", kit.Literal(text))
	case "system":
		out.Event(thread.Extra, role, kit.Literal(text))
	case "tool":
	default:
		out.Unknown(cmp.Or(role, "item"))
	}
	if summary != "" {
		out.Event(thread.Compaction, "", kit.Literal(summary))
	}
}

func addUsage(message kit.Value, out *kit.Out) {
	usage := message.Get("usage")
	if !usage.IsObject() {
		return
	}
	out.Latest(func(s *thread.Session) { s.Model = usage.Get("model").Str() })
	out.Usage(func() thread.Usage {
		return kit.WithoutCached(thread.Usage{
			Key:   strconv.FormatInt(kit.Fingerprint(message.Raw()), 36), // a fork copies replies, which have no id
			Model: usage.Get("model").Str(), Cost: usage.Get("cost_cents").Float() / 100,
			Input: usage.Get("prompt_tokens").Int(), Output: usage.Get("completion_tokens").Int(),
			CacheRead: usage.Get("prompt_tokens_details", "cached_tokens").Int(),
		})
	})
}

func addCall(state kit.Value, out *kit.Out) {
	id, function := state.Get("toolCallId").Str(), state.Get("toolCall", "function")
	name, status := function.Get("name").Str(), state.Get("status").Str()
	failed := status == "errored" || status == "canceled"
	call := out.Call(id, name, toolNames.ActionOf(name), func(e *thread.Event) {
		e.Tool = toolNames.New(name, id, cmp.Or(state.Get("parsedArgs").Raw(), function.Get("arguments").Str()))
		if failed || status == "done" {
			setResult(e.Tool, state.Get("output"), failed)
		}
	})
	call.MayFail = failed
}

// failureOpening matches what the client puts in front of a failed call's own words.
var failureOpening = kit.Pattern(`^Error executing tool \w+: (?:Error \(exit code (\d{1,9})\): ?)?`)

func setResult(tool *thread.Tool, output kit.Value, failed bool) {
	var texts []string
	for part := range output.Objects() {
		texts = append(texts, part.Get("content").Str())
	}
	text := strings.Join(texts, "\n")
	tool.Result = &thread.Result{Text: text, Error: failed}
	switch heading, content, _ := strings.Cut(text, ":\n"); {
	case failed:
		tool.Denied = strings.HasPrefix(text, "Permission denied by user")
		if opening := failureOpening().FindStringSubmatch(text); opening != nil {
			tool.Result.Text = text[len(opening[0]):]
			tool.Result.ExitCode, _ = strconv.Atoi(opening[1]) // 0 where there is none
		}
	case tool.Action == thread.Ask:
		tool.UserWords = text
	case strings.HasPrefix(heading, "Content of "):
		tools.SetSeen(tool, content)
	}
}
