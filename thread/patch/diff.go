package patch

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"clew/thread"
)

// Align returns, for each line of after, the index of the same line in before, or -1 if it is new.
func Align(before, after string) (from []int) {
	at, line := 0, 0
	keepUpTo := func(end int) {
		for range strings.Lines(before[at:end]) {
			from = append(from, line)
			line++
		}
	}
	for _, edit := range udiff.Lines(before, after) {
		keepUpTo(edit.Start)
		line += CountLines(before[edit.Start:edit.End])
		for range strings.Lines(edit.New) {
			from = append(from, -1)
		}
		at = edit.End
	}
	keepUpTo(len(before))
	return from
}

// Hunks returns the "@@" sections of the unified diff of two whole texts.
func Hunks(before, after string) string {
	const header = "--- a\n+++ b\n"
	return strings.TrimPrefix(udiff.Unified("a", "b", before, after), header)
}

// IsNumbered reports whether hunks are whole and all name their lines, as a unified diff's do.
func IsNumbered(hunks string) bool {
	parsed, trouble := parseHunks(hunks)
	return trouble == "" && !slices.ContainsFunc(parsed, func(h *hunk) bool { return !h.numbered })
}

// Lines returns the lines of a change to a file as far as the call recorded it, each beginning with
// "+", "-", " " or "@". It returns none for a read.
func Lines(op thread.FileOp) (lines []string) {
	switch {
	case op.Op == thread.OpWrite && op.Content != nil:
		return replaced("", *op.Content)
	case len(op.Replacements) == 0:
		return split(op.Hunks)
	}
	for i, r := range op.Replacements {
		if i > 0 {
			lines = append(lines, "@@")
		}
		lines = append(lines, replaced(r.Old, r.New)...)
	}
	return lines
}

// replaced returns every line of two texts once, marked as kept, removed or added.
func replaced(before, after string) (lines []string) {
	old, changed := split(before), split(after)
	next := 0 // the first old line that is not yet given
	var added []string
	flush := func(end int) {
		for _, line := range old[next:end] {
			lines = append(lines, "-"+line)
		}
		lines, added = append(lines, added...), nil
	}
	for i, from := range Align(terminated(before), terminated(after)) {
		if from < 0 {
			added = append(added, "+"+changed[i])
			continue
		}
		flush(from)
		lines, next = append(lines, " "+old[from]), from+1
	}
	flush(len(old))
	return lines
}

func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
