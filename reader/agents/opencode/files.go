package opencode

import (
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// adjustFiles adds what the result says about a call's one file.
func adjustFiles(tool *thread.Tool, c call, detail thread.Detail) {
	if len(tool.Files) != 1 {
		return
	}
	op, succeeded := &tool.Files[0], tool.Result != nil && !tool.Result.Error
	switch {
	case op.Op == thread.OpRead && succeeded && isFolderListing(tool.Result.Text, c.meta):
		tool.Subject, tool.Files = op.Path, nil
	case op.Op == thread.OpEdit && len(op.Replacements) == 1 && op.Replacements[0].Old == "":
		op.Op, op.Content, op.Replacements = thread.OpWrite, &op.Replacements[0].New, nil
	case !succeeded || detail&thread.FileContent == 0:
	case op.Op == thread.OpRead:
		addSeen(tool, c.meta.JSON())
	case op.Op == thread.OpEdit:
		addEdited(op, c.meta.Get("filediff").JSON())
	}
}

func isFolderListing(output string, meta kit.Value) bool {
	_, rest, _ := strings.Cut(output, "\n")
	return strings.HasPrefix(rest, "<type>directory</type>") || strings.HasPrefix(output, "Read directory ") ||
		meta.Get("entries").IsArray()
}

// addSeen records what a read showed: the text itself in session_message, and else numbered lines.
func addSeen(tool *thread.Tool, meta gjson.Result) {
	op := &tool.Files[0]
	if content := meta.Get("content"); content.Type == gjson.String && meta.Get("encoding").Str != "base64" {
		op.Content = &content.Str
		op.Partial = meta.Get("encoding").Str != "utf8" || meta.Get("truncated").Bool() || op.FromLine > 1 || op.Lines > 0
		return
	}
	listing, separator := *tool, ": "
	lines, found := kit.Tagged(tool.Result.Text, "content")
	switch {
	case found:
	case strings.HasPrefix(tool.Result.Text, "Read file "): // from 2.0
		lines = tool.Result.Text
	default:
		lines, separator = tool.Result.Text, "| "
	}
	listing.Result = &thread.Result{Text: lines}
	tools.SetListing(&listing, separator)
}

// addEdited uses the whole files that older clients record. The edit tool also accepts text that
// only resembles the file's, and then its input does not say what changed.
func addEdited(op *thread.FileOp, diff gjson.Result) {
	before, after := diff.Get("before"), diff.Get("after")
	if before.Str == "" || after.Type != gjson.String {
		return
	}
	op.Before = &before.Str
	if r := op.Replacements; len(r) != 1 || strings.ReplaceAll(before.Str, r[0].Old, r[0].New) != after.Str {
		op.Replacements = []thread.Replacement{{Old: before.Str, New: after.Str}}
	}
}
