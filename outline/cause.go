package outline

import (
	"strings"

	"clew/outline/outcome"
	"clew/thread"
)

// Cause returns the part of a failed call's result that best says why it failed.
func Cause(tool *thread.Tool) string {
	if tool.Command != "" || tool.Result.ExitCode != 0 {
		return outcome.Cause(tool.Result.Text)
	}
	for line := range strings.Lines(tool.Result.Text) { // the client's own message
		if cause := outcome.Cause(line); cause != "" {
			return cause
		}
	}
	return ""
}
