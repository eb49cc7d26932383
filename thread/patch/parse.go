package patch

import (
	"slices"
	"strings"

	"clew/thread"
)

var patchHeaders = map[string]thread.Op{"*** Add File": thread.OpWrite, "*** Update File": thread.OpEdit, "*** Delete File": thread.OpDelete}

// ParseEnvelope returns the operations of a patch in the "*** Begin Patch" format of apply_patch.
func ParseEnvelope(text string) (ops []thread.FileOp) {
	var body strings.Builder
	open := false // whether the last operation is still taking lines
	finish := func() {
		content := body.String()
		if open && ops[len(ops)-1].Op == thread.OpWrite {
			ops[len(ops)-1].Content = &content
		} else if open {
			ops[len(ops)-1].Hunks = content
		}
		body.Reset()
		open = false
	}
	for line := range strings.Lines(text) {
		header, path, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": ")
		switch op, starts := patchHeaders[header]; {
		case starts && path != "":
			finish()
			ops, open = append(ops, thread.FileOp{Path: path, Op: op}), true
		case !open:
		case header == "*** End Patch":
			finish()
		case header == "*** Move to":
			ops[len(ops)-1].MovedTo = path
		case ops[len(ops)-1].Op == thread.OpWrite:
			body.WriteString(strings.TrimPrefix(line, "+"))
		default:
			body.WriteString(line)
		}
	}
	finish()
	return ops
}

// ParseUnified returns the operations of a unified diff.
func ParseUnified(diff string) (ops []thread.FileOp) {
	lines := slices.Collect(strings.Lines(diff))
	opensFile := func(i int) bool {
		return i+2 < len(lines) && strings.HasPrefix(lines[i], "--- ") &&
			strings.HasPrefix(lines[i+1], "+++ ") && strings.HasPrefix(lines[i+2], "@@")
	}
	path := func(header, side string) string {
		name, _, _ := strings.Cut(header[len("--- "):], "\t")
		return strings.TrimPrefix(strings.TrimSpace(name), side)
	}
	for i := range lines {
		if !opensFile(i) {
			continue
		}
		end := i + 2
		for end < len(lines) && !opensFile(end) && !strings.HasPrefix(lines[end], "diff ") {
			end++
		}
		op := thread.FileOp{Path: path(lines[i+1], "b/"), Op: thread.OpEdit, Hunks: strings.Join(lines[i+2:end], "")}
		if old := path(lines[i], "a/"); op.Path == "/dev/null" {
			op = thread.FileOp{Path: old, Op: thread.OpDelete}
		} else if old == "/dev/null" {
			op.Before = new("")
		}
		ops = append(ops, op)
	}
	return ops
}
