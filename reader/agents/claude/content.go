package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"clew/thread"
)

// addFileContent adds to an operation that took place what the client recorded of the file.
func addFileContent(op *thread.FileOp, outcome gjson.Result, shown string) {
	if op.Op == thread.OpRead {
		addReadContent(op, outcome.Get("file"), shown)
		return
	}
	// What the client applied may differ from the input: it matches quotes loosely, and the
	// person may have changed the edit before accepting it.
	if written := outcome.Get("content"); op.Op == thread.OpWrite && written.Type == gjson.String {
		op.Content = &written.Str
	}
	old, replacement := outcome.Get("oldString"), outcome.Get("newString")
	if len(op.Replacements) == 1 && old.Type == gjson.String && replacement.Type == gjson.String {
		op.Replacements[0].Old, op.Replacements[0].New = old.Str, replacement.Str
	}
	if len(op.Replacements) == 1 && op.Replacements[0].New == "" {
		takeLineEnd(&op.Replacements[0], outcome)
	}
	for _, key := range []string{"originalFile", "originalFileContents"} {
		// An empty original stands for one that was too large to record, unless the edit fits it.
		before := outcome.Get(key)
		if before.Str != "" || before.Type == gjson.String && len(op.Replacements) > 0 && op.Replacements[0].Old == "" {
			op.Before = &before.Str
		}
	}
}

// takeLineEnd adds to deleted text the newline after it, if the patch shows that it went too.
func takeLineEnd(r *thread.Replacement, outcome gjson.Result) {
	if before := outcome.Get("originalFile").Str; before != "" && !strings.Contains(before, r.Old+"\n") {
		return
	}
	lost := 0
	for _, hunk := range outcome.Get("structuredPatch").Array() {
		lost += int(hunk.Get("oldLines").Int() - hunk.Get("newLines").Int())
	}
	ends := strings.Count(r.Old, "\n")
	if !strings.HasSuffix(r.Old, "\n") && (lost == ends+1 && !r.All || r.All && lost > 0 && ends == 0) {
		r.Old += "\n"
	}
}

func addReadContent(op *thread.FileOp, file gjson.Result, shown string) {
	if content := file.Get("content"); content.Type == gjson.String {
		total := file.Get("totalLines")
		op.Content = &content.Str
		op.Partial = file.Get("startLine").Int() > 1 || !total.Exists() || file.Get("numLines").Int() < total.Int() ||
			file.Get("truncatedByTokenCap").Bool()
	} else if content, ok := withoutLineNumbers(shown); ok {
		op.Content, op.Partial = &content, true // nothing says how long the file is
	}
}

// withoutLineNumbers undoes the numbering of "1\t" and, before version 2.1, of "     1→".
func withoutLineNumbers(shown string) (content string, ok bool) {
	var plain strings.Builder
	for line := range strings.Lines(shown) {
		numbered := strings.TrimLeft(line, " ")
		rest := strings.TrimLeft(numbered, "0123456789")
		text, separated := strings.CutPrefix(rest, "\t")
		if !separated {
			text, separated = strings.CutPrefix(rest, "→")
		}
		if !separated || len(rest) == len(numbered) {
			break
		}
		plain.WriteString(text)
		ok = true
	}
	return plain.String(), ok
}
