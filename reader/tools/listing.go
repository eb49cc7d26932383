package tools

import (
	"strings"

	"clew/thread"
)

// SetListing records what a successful read of one file saw, from a result whose lines each open
// with their number and separator. Such a listing may be clipped and hides how the file ends, so
// the content is partial.
func SetListing(tool *thread.Tool, separator string) {
	if tool.Action != thread.Read || len(tool.Files) != 1 || tool.Result == nil || tool.Result.Error {
		return
	}
	var content strings.Builder
	for line := range strings.Lines(tool.Result.Text) {
		number, rest, found := strings.Cut(strings.TrimLeft(line, " "), separator)
		if found && number != "" && strings.Trim(number, "0123456789") == "" {
			content.WriteString(rest)
		}
	}
	if text := content.String(); text != "" {
		tool.Files[0].Content, tool.Files[0].Partial = &text, true
	}
}
