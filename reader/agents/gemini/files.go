package gemini

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

func adjustFiles(tool *thread.Tool, name string, args gjson.Result) {
	// read_many_files takes patterns, which name no file.
	if name == "read_many_files" {
		tool.Files = slices.DeleteFunc(tool.Files, func(op thread.FileOp) bool { return strings.ContainsAny(op.Path, "*?") })
	}
	if name == "read_file" && len(tool.Files) == 1 && args.Get("offset").Exists() {
		tool.Files[0].FromLine++ // offset counts from 0
	}
	if old := args.Get("old_string"); len(tool.Files) == 1 && old.Type == gjson.String && old.Str == "" { // creates the file
		content := args.Get("new_string").Str
		tool.Files[0] = thread.FileOp{Path: tool.Files[0].Path, Op: thread.OpWrite, Content: &content}
	}
}

// addContent sets the content fields of a file operation that succeeded.
func addContent(op *thread.FileOp, call gjson.Result, output string) {
	if op.Op == thread.OpRead {
		addRead(op, output)
		return
	}
	if len(op.Replacements) == 1 {
		op.Replacements[0].All = call.Get("args.allow_multiple").Bool() || call.Get("args.expected_replacements").Int() > 1
	}
	// The client repairs an inexact edit, and the person may change it, so its record of the outcome wins.
	before, after := call.Get("resultDisplay.originalContent"), call.Get("resultDisplay.newContent")
	switch {
	case after.Type != gjson.String:
	case op.Op == thread.OpWrite:
		op.Content = &after.Str
	case before.Str != "":
		op.Before = &before.Str
		if len(op.Replacements) != 1 || !explains(op.Replacements[0], before.Str, after.Str) {
			op.Replacements = []thread.Replacement{{Old: before.Str, New: after.Str}}
		}
	}
}

func explains(r thread.Replacement, before, after string) bool {
	return r.Old != "" && (r.All || strings.Count(before, r.Old) == 1) && strings.ReplaceAll(before, r.Old, r.New) == after
}

func addRead(op *thread.FileOp, output string) {
	if len(thread.Recorded(output)) > 1 || strings.HasPrefix(output, "Binary content") || strings.HasPrefix(output, "Cannot display content") {
		return
	}
	op.Partial = op.FromLine > 0 || op.Lines > 0 ||
		kit.ContainsAny(output, "content has been truncated", "... [truncated]", "Output too large", "<tool_output_masked>", "<hook_context>", "--- Newly Discovered Project Context")
	if _, excerpt, cut := strings.Cut(output, "--- FILE CONTENT (truncated) ---\n"); cut {
		output = excerpt
	}
	op.Content = &output
}
