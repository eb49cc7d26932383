package nyzhi

import (
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
	"clew/thread/patch"
)

const denial = "Tool execution denied by user"

// errorOpenings is how the results of failed calls begin. The client stores no flag and no exit code.
var errorOpenings = [...]string{
	"Error executing tool:", "File not found:", denial, "Command timed out", "old_string not found", "old_string found",
	"Patch failed and was rolled back.", "No hunks found in patch.", "Rolled back: old_string not found",
}

var toolNames = tools.Table{
	Edit:   []string{"multi_edit", "move_file"},
	Write:  []string{"copy_file"},
	Search: []string{"semantic_search", "fuzzy_find", "directory_tree"},
	Plan:   []string{"create_plan"},
}

func newTool(name, id string, input gjson.Result) *thread.Tool {
	if input.Type == gjson.Null {
		return toolNames.New(name, id, "")
	}
	tool := toolNames.New(name, id, input.Raw)
	from, to := input.Get("source").Str, input.Get("destination").Str
	switch {
	case name == "move_file" && from != "" && to != "":
		tool.Files = []thread.FileOp{{Path: from, Op: thread.OpEdit, MovedTo: to}}
	case name == "copy_file" && from != "" && to != "":
		tool.Files = []thread.FileOp{{Path: from, Op: thread.OpRead}, {Path: to, Op: thread.OpWrite}}
	case name == "multi_edit":
		for _, edit := range input.Get("edits").Array() {
			if path := edit.Get("file").Str; path != "" {
				tool.Files = append(tool.Files, thread.FileOp{Path: path, Op: thread.OpEdit, Replacements: tools.Replacements(edit)})
			}
		}
	case name == "apply_patch" && len(tool.Files) == 0:
		tool.Files = patch.ParseUnified(input.Get("patch").Str)
	}
	return tool
}

func setResult(tool *thread.Tool, text string) {
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	failed := strings.EqualFold(text[:min(len(text), len("error:"))], "error:") || kit.HasAnyPrefix(text, errorOpenings[:]...) ||
		tool.Action == thread.Shell && strings.HasPrefix(lastLine, "(command timed out after ")
	tool.Result.Text, tool.Result.Error, tool.Denied = text, failed, strings.HasPrefix(text, denial)
	if tool.Action == thread.Ask && !failed {
		tool.UserWords = text
	}
	tools.SetListing(tool, "|")
}
