package vscode

import (
	"cmp"
	"path"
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
)

// A part is a piece of a reply.
type part struct {
	kind  partKind
	text  string // for an edit, its path
	value kit.Value

	// Of a call:
	id       string
	action   thread.Action
	agent    string     // whose thread it is in
	recorded roundsCall // its twin in the metadata
	edited   []string   // the files that it changed and does not name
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
		return callPart, ""
	case "textEditGroup", "notebookEditGroup":
		return editPart, pathOf(p.Get("uri"))
	case "prepareToolInvocation", "undoStop", "codeblockUri", "progressMessage", "progressTask", "progressTaskSerialized",
		"mcpServersStarting", "confirmation", "warning", "command", "elicitationSerialized", "treeData":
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
		default:
			parts = append(parts, &part{kind: kind, text: text, value: value})
		}
	}
	for i, p := range parts {
		if p.kind == editPart {
			dropFence(parts, i-1)
			dropFence(parts, i+1)
		}
	}
	return parts, calls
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
