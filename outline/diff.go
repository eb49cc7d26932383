package outline

import (
	"slices"
	"strings"

	"clew/thread"
)

// Diff returns the lines of a change to a file as far as the call recorded it, each beginning with
// "+", "-", " " or "@". It returns none for a read.
func Diff(op thread.FileOp) (lines []string) {
	split := func(text string) []string {
		if text == "" {
			return nil
		}
		return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	add := func(sign string, texts []string) {
		for _, text := range texts {
			lines = append(lines, sign+text)
		}
	}
	switch {
	case op.Op == thread.OpWrite && op.Content != nil:
		add("+", split(*op.Content))
	case len(op.Replacements) == 0:
		return split(op.Hunks)
	}
	for i, r := range op.Replacements {
		if i > 0 {
			lines = append(lines, "@@")
		}
		before, after := split(r.Old), split(r.New)
		head := commonLines(before, after)
		tail := commonLines(reversed(before[head:]), reversed(after[head:]))
		add(" ", before[:head])
		add("-", before[head:len(before)-tail])
		add("+", after[head:len(after)-tail])
		add(" ", after[len(after)-tail:])
	}
	return lines
}

func commonLines(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func reversed(lines []string) []string {
	lines = slices.Clone(lines)
	slices.Reverse(lines)
	return lines
}
