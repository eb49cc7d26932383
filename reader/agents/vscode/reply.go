package vscode

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

type partKind uint8

const (
	textPart partKind = iota
	thinkingPart
	callPart
	editPart
)

// A part is a piece of a reply that has a meaning.
type part struct {
	kind partKind
	text string // for an edit, its path
	json gjson.Result

	// Of a call:
	agent    string      // whose thread it is in
	recorded *roundsCall // its twin in the metadata
	tool     *thread.Tool
}

func (t *threads) partsOf(response gjson.Result) (parts []*part) {
	for _, p := range response.Array() {
		switch kind := p.Get("kind").Str; kind {
		case "":
			parts = append(parts, &part{text: markdown(p)})
		case "markdownContent", "markdownVuln":
			parts = append(parts, &part{text: markdown(p.Get("content"))})
		case "inlineReference":
			parts = append(parts, &part{text: referenceName(p)})
		case "thinking":
			var text strings.Builder
			for _, piece := range p.Get("value").Array() {
				text.WriteString(piece.Str)
			}
			if text.Len() > 0 {
				parts = append(parts, &part{kind: thinkingPart, text: text.String() + "\n"})
			}
		case "toolInvocationSerialized":
			parts = append(parts, &part{kind: callPart, json: p})
		case "textEditGroup", "notebookEditGroup":
			parts = append(parts, &part{kind: editPart, text: pathOf(p.Get("uri")), json: p})
		case "prepareToolInvocation", "undoStop", "codeblockUri", "progressMessage", "progressTask", "progressTaskSerialized",
			"mcpServersStarting", "confirmation", "warning", "command", "elicitationSerialized", "treeData":
		default:
			t.unknown.Add(kind)
		}
	}
	for i, p := range parts {
		if p.kind == editPart {
			dropFence(parts, i-1)
			dropFence(parts, i+1)
		}
	}
	return parts
}

// dropFence empties a part that is only the fence around an edit.
func dropFence(parts []*part, i int) {
	if i < 0 || i >= len(parts) || parts[i].kind != textPart {
		return
	}
	if text := strings.TrimSpace(parts[i].text); strings.HasPrefix(text, "```") && !strings.ContainsAny(text, " \n") {
		parts[i].text = ""
	}
}

func markdown(value gjson.Result) string { return cmp.Or(value.Str, value.Get("value").Str) }

func referenceName(p gjson.Result) string {
	target := p.Get("inlineReference")
	name := cmp.Or(p.Get("name").Str, target.Get("name").Str)
	if file := cmp.Or(target.Get("path").Str, target.Get("uri.path").Str); name == "" && file != "" {
		name = path.Base(file)
	}
	if name == "" {
		return ""
	}
	return "`" + name + "`"
}

func pathOf(uri gjson.Result) string {
	if uri.Type == gjson.String {
		return kit.PathOfURL(uri.Str)
	}
	return kit.PathOfURLParts(uri.Get("scheme").Str, uri.Get("authority").Str, uri.Get("path").Str)
}

func (t *threads) addReply(response, metadata gjson.Result) {
	parts := t.partsOf(response)
	calls := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.kind != callPart })
	assignAgents(calls)
	unpaired := pair(calls, metadata)
	written := map[string]bool{}
	for _, p := range calls {
		p.tool = newTool(p.json, p.recorded)
		for _, op := range p.tool.Files {
			if op.Op != thread.OpRead && (p.tool.Result == nil || !p.tool.Result.Error) {
				written[thread.PathKey(op.Path)], written[thread.PathKey(op.MovedTo)] = true, true
			}
		}
	}
	t.addParts(parts, written)
	for _, p := range calls {
		if p.tool.Action == thread.Spawn && p.tool.CallID != "" && p.tool.Result != nil && !p.tool.Result.Error {
			t.say(p.tool.CallID, thread.Assistant, cmp.Or(p.json.Get("toolSpecificData.result").Str, p.tool.Result.Text))
		}
	}
	for _, call := range unpaired {
		t.add("", thread.Event{Name: "unpaired_call", Text: fmt.Sprint(call.name, " ", call.arguments, "\n", resultText(call.result))})
	}
}

// addParts adds a reply's events. written holds the files whose edits a call accounts for.
func (t *threads) addParts(parts []*part, written map[string]bool) {
	var run strings.Builder
	var editor *thread.Tool // the last call, if it changed files that it does not name
	for i, p := range parts {
		switch p.kind {
		case textPart, thinkingPart:
			if run.WriteString(p.text); i+1 < len(parts) && parts[i+1].kind == p.kind {
				continue
			}
			if p.kind == textPart {
				t.say("", thread.Assistant, run.String())
			} else {
				t.add("", thread.Event{Kind: thread.Thinking, Text: run.String()})
			}
			run.Reset()
		case callPart:
			t.addCall(p)
			if editor = p.tool; len(editor.Files) > 0 || editor.Action != thread.Edit && editor.Action != thread.Write {
				editor = nil
			}
		case editPart:
			if key := thread.PathKey(p.text); key != "" && !written[key] {
				written[key] = true
				t.addEdit(p, editor)
			}
		}
	}
}

func (t *threads) addEdit(p *part, editor *thread.Tool) {
	op := thread.FileOp{Path: p.text, Op: thread.OpEdit}
	if editor != nil {
		op.Applied = editor.Result != nil && editor.Result.Error
		editor.Files = append(editor.Files, op)
		return
	}
	tool := &thread.Tool{Action: thread.Edit, Input: tools.New("", "", p.json.Raw).Input, Files: []thread.FileOp{op}, Result: &thread.Result{}}
	t.add("", thread.Event{Kind: thread.ToolCall, Name: p.json.Get("kind").Str, Tool: tool})
}

func (t *threads) addCall(p *part) {
	event := thread.Event{Kind: thread.ToolCall, Name: cmp.Or(p.json.Get("toolId").Str, "unknown"), Tool: p.tool}
	if id := p.tool.CallID; p.tool.Action == thread.Spawn && id != "" {
		data, args := p.json.Get("toolSpecificData"), gjson.ParseBytes(p.tool.Input)
		either := func(key string) string { return cmp.Or(data.Get(key).Str, args.Get(key).Str) }
		if _, listed := t.events[id]; !listed {
			t.events[id] = nil
			t.agents = append(t.agents, thread.Subagent{
				ID: id, ToolUseID: id, AgentType: either("agentName"), Description: either("description"), Transcript: t.shared.Origin.Path,
			})
		}
		event.Subagent = id
		t.say(id, thread.User, either("prompt"))
	}
	t.add(p.agent, event)
}
