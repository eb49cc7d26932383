package vscode

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

type partKind uint8

const (
	noisePart partKind = iota
	unknownPart
	textPart
	thinkingPart
	callPart
	editPart
	formPart // the questions of a call, with the answers
	planPart
	noticePart
)

// A part is a piece of a reply.
type part struct {
	kind  partKind
	text  string
	ops   []thread.FileOp // of an edit: those that no call accounts for
	value kit.Value

	// Of a call:
	id       string
	action   thread.Action
	agent    string          // whose thread it is in
	recorded roundsCall      // its twin in the metadata
	edited   []thread.FileOp // what it did to files that it does not name
	form     kit.Value       // its formPart
}

// classify returns the kind of a part, and its text.
func classify(p kit.Value) (partKind, string) {
	switch p.Get("kind").Str() {
	case "":
		return textPart, markdown(p)
	case "markdownContent", "markdownVuln":
		return textPart, markdown(p.Get("content"))
	case "inlineReference":
		return textPart, referenceName(p)
	case "thinking":
		var text strings.Builder
		for piece := range p.Get("value").Elements() {
			text.WriteString(piece.Str())
		}
		if text.Len() == 0 {
			return noisePart, ""
		}
		return thinkingPart, text.String() + "\n"
	case "toolInvocationSerialized":
		if p.Get("toolId").Is("vscode_editFile_internal") {
			return noisePart, ""
		}
		return callPart, ""
	case "textEditGroup", "notebookEditGroup", "externalEdit", "workspaceEdit":
		return editPart, ""
	case "questionCarousel":
		return formPart, ""
	case "planReview":
		return planPart, ""
	case "hook":
		return noticePart, thread.JoinNonEmpty("\n", p.Get("stopReason").Str(), p.Get("systemMessage").Str())
	case "systemNotification":
		return noticePart, markdown(p.Get("content"))
	case "prepareToolInvocation", "undoStop", "codeblockUri", "progressMessage", "progressTask", "progressTaskSerialized",
		"mcpServersStarting", "confirmation", "warning", "command", "elicitationSerialized", "treeData", "info", "extensions",
		"mcpServersStartingSlow", "clearToPreviousToolInvocation", "disabledClaudeHooks", "autoModeResolution":
		return noisePart, ""
	}
	return unknownPart, ""
}

// partsOf returns the parts of a response that have a meaning, and those of them that are calls.
func partsOf(response kit.Value, out *kit.Out) (parts, calls []*part) {
	for value := range response.Elements() {
		switch kind, text := classify(value); kind {
		case noisePart:
		case unknownPart:
			out.Unknown(value.Get("kind").Str())
		case callPart:
			call := &part{kind: kind, value: value, id: value.Get("toolCallId").Str(), action: actionOf(value)}
			parts, calls = append(parts, call), append(calls, call)
		case editPart:
			parts = append(parts, &part{kind: kind, value: value, ops: opsOf(value)})
		case formPart:
			asks := func(call *part) bool { return shortID(call.id) == shortID(value.Get("resolveId").Str()) }
			if at := slices.IndexFunc(calls, asks); at >= 0 {
				calls[at].form, calls[at].action = value, thread.Ask
			} else {
				parts = append(parts, &part{kind: kind, value: value})
			}
		default:
			parts = append(parts, &part{kind: kind, text: text, value: value})
		}
	}
	for i, p := range parts {
		if p.kind != editPart {
			continue
		}
		// The two fences of an edit lie around it, or both before it.
		if dropFence(parts, i-1) && dropFence(parts, i-2) {
			continue
		}
		dropFence(parts, i+1)
	}
	return parts, calls
}

// dropFence empties a part that is only a code fence, and reports whether it was one.
func dropFence(parts []*part, i int) bool {
	if i < 0 || i >= len(parts) || parts[i].kind != textPart {
		return false
	}
	text := strings.TrimSpace(parts[i].text)
	isFence := strings.HasPrefix(text, "```") && !strings.ContainsAny(text, " \n")
	if isFence {
		parts[i].text = ""
	}
	return isFence
}

// opsOf returns what an editPart did.
func opsOf(edit kit.Value) (ops []thread.FileOp) {
	add := func(before, after kit.Value) {
		switch from, to := pathOf(before), pathOf(after); {
		case from == "" && to != "":
			ops = append(ops, thread.FileOp{Path: to, Op: thread.OpWrite})
		case from == "":
		case to == "":
			ops = append(ops, thread.FileOp{Path: from, Op: thread.OpDelete})
		case to == from:
			ops = append(ops, thread.FileOp{Path: from, Op: thread.OpEdit})
		default:
			ops = append(ops, thread.FileOp{Path: from, Op: thread.OpEdit, MovedTo: to})
		}
	}
	switch uri, kind := edit.Get("uri"), edit.Get("editKind"); {
	case edit.Get("kind").Is("workspaceEdit"):
		for change := range edit.Get("edits").Objects() {
			add(change.Get("oldResource"), change.Get("newResource"))
		}
	case kind.Is("create"):
		add(kit.Value{}, uri)
	case kind.Is("delete"):
		add(uri, kit.Value{})
	case kind.Is("rename"):
		add(edit.Get("originalUri"), uri)
	default:
		add(uri, uri)
	}
	return ops
}

func markdown(value kit.Value) string { return cmp.Or(value.Str(), value.Get("value").Str()) }

func referenceName(p kit.Value) string {
	target := p.Get("inlineReference")
	name := cmp.Or(p.Get("name").Str(), target.Get("name").Str())
	if file := cmp.Or(target.Get("path").Str(), target.Get("uri", "path").Str()); name == "" && file != "" {
		name = path.Base(file)
	}
	if name == "" {
		return ""
	}
	return "`" + name + "`"
}

func pathOf(uri kit.Value) string {
	if uri.IsString() {
		return kit.PathOfURL(uri.Str())
	}
	return kit.PathOfURLParts(uri.Get("scheme").Str(), uri.Get("authority").Str(), uri.Get("path").Str())
}
