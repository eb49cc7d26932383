package outline

import (
	"encoding/json"
	"strings"

	"clew/thread"
	"clew/thread/patch"
)

// WithDiff returns a call that edits by replacement with a diff for its input, which is easier to
// read than two escaped strings. It returns any other event as it is.
func WithDiff(e thread.Event) thread.Event {
	if e.Tool == nil || e.Tool.Command != "" || len(e.Tool.Files) == 0 {
		return e
	}
	var lines []string
	for _, op := range e.Tool.Files {
		if len(op.Replacements) == 0 {
			return e
		}
		lines = append(lines, "--- "+op.Path, "+++ "+op.Path)
		for _, r := range op.Replacements {
			header := "@@"
			if r.All {
				header = "@@ every occurrence"
			}
			lines = append(lines, header)
			lines = append(lines, patch.Lines(thread.FileOp{Replacements: []thread.Replacement{r}})...)
		}
	}
	e.Tool = new(*e.Tool)
	e.Tool.Input, _ = json.Marshal(strings.Join(lines, "\n")) // a string always encodes
	return e
}
