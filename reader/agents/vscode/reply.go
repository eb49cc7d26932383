package vscode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

func (t *turn) addReply(response, metadata kit.Value) {
	parts, calls := partsOf(response, t.out)
	assignAgents(calls)
	unpaired := pair(calls, metadata)
	assignEdits(parts, calls)
	var run strings.Builder
	for i, p := range parts {
		switch p.kind {
		case textPart, thinkingPart:
			run.WriteString(p.text)
			if i+1 < len(parts) && parts[i+1].kind == p.kind {
				continue
			}
			if p.kind == textPart {
				t.say("", asReply, run.String())
			} else {
				t.say("", thread.Entry{Kind: thread.Thinking}, run.String())
			}
			run.Reset()
		case callPart:
			t.addCall(p)
		case editPart:
			t.addEdit(p)
		case formPart:
			t.addForm(p.value)
		case planPart:
			t.addPlan(p.value)
		case noticePart:
			t.say("", thread.Entry{Name: p.value.Get("kind").Str()}, p.text)
		}
	}
	for _, p := range calls {
		if !p.startsAgent() {
			continue
		}
		if result := p.newTool().Result; result != nil && !result.Error {
			t.say(p.id, asReply, cmp.Or(p.value.Get("toolSpecificData", "result").Str(), result.Text))
		}
	}
	for _, call := range unpaired {
		t.add("", thread.Entry{Name: "unpaired_call"}, func(e *thread.Event) {
			e.Text = strings.TrimSpace(call.name + " " + call.arguments.Text() + "\n" + resultText(call.result))
		})
	}
}

// assignEdits takes from each edit what a call accounts for: by naming its file, or by coming last before
// it and changing files that it does not name.
func assignEdits(parts, calls []*part) {
	if !slices.ContainsFunc(parts, func(p *part) bool { return p.kind == editPart }) {
		return
	}
	written, gone, nameless := map[string]bool{}, map[string]bool{}, map[*part]bool{}
	for _, p := range calls {
		if p.action != thread.Edit && p.action != thread.Write {
			continue
		}
		tool := p.newTool()
		nameless[p] = len(tool.Files) == 0
		for _, op := range tool.Files {
			if tool.Result == nil || !tool.Result.Error {
				written[thread.PathKey(op.Path)], written[thread.PathKey(op.MovedTo)] = true, true
				gone[thread.PathKey(op.Path)] = takesAway(op)
			}
		}
	}
	var last *part
	for _, p := range parts {
		if p.kind == callPart {
			last = p
		}
		var unaccounted []thread.FileOp
		for _, op := range p.ops {
			key := thread.PathKey(op.Path)
			switch {
			case written[key] && (gone[key] || !takesAway(op)):
			case nameless[last]:
				last.edited = append(last.edited, op)
			default:
				unaccounted = append(unaccounted, op)
			}
			written[key] = true
		}
		p.ops = unaccounted
	}
}

func takesAway(op thread.FileOp) bool { return op.Op == thread.OpDelete || op.MovedTo != "" }

func (t *turn) addEdit(p *part) {
	if len(p.ops) == 0 {
		return
	}
	t.add("", asCall(p.value, thread.Edit), func(e *thread.Event) {
		e.Tool = &thread.Tool{
			Action: thread.Edit, Input: tools.As(thread.Other, "", "", p.value.Raw()).Input,
			Files: slices.Clone(p.ops), Result: &thread.Result{},
		}
	})
}

// asCall returns the entry of a part that stands for a call.
func asCall(part kit.Value, action thread.Action) thread.Entry {
	return thread.Entry{Kind: thread.ToolCall, Name: part.Get("kind").Str(), Action: action, MayFail: action == thread.Plan}
}

func (t *turn) addCall(p *part) {
	subagent := ""
	if p.startsAgent() {
		subagent = p.id
		data, args := p.value.Get("toolSpecificData"), gjson.ParseBytes(p.newTool().Input)
		either := func(key string) string { return cmp.Or(data.Get(key).Str(), args.Get(key).Str) }
		t.out.Agent = p.id
		t.out.Subagent(func(a *thread.Subagent) {
			a.ToolUseID, a.AgentType, a.Description = p.id, either("agentName"), either("description")
		})
		t.say(p.id, asPrompt, either("prompt"))
	}
	entry := thread.Entry{Kind: thread.ToolCall, Name: cmp.Or(p.value.Get("toolId").Str(), "unknown"), Action: p.action, MayFail: true}
	t.add(p.agent, entry, func(e *thread.Event) {
		e.Tool = p.newTool()
		for _, op := range p.edited {
			op.Applied = e.Failed()
			e.Tool.Files = append(e.Tool.Files, op)
		}
	}).Subagent = subagent
}
