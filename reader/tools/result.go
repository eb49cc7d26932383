package tools

import (
	"strconv"
	"strings"

	"clew/thread"
)

// SetExitCode takes the exit code of a shell call from the number after the last marker in its
// result. A code other than 0 makes the result an error.
func SetExitCode(tool *thread.Tool, marker string) {
	at := strings.LastIndex(tool.Result.Text, marker)
	if tool.Action != thread.Shell || at < 0 {
		return
	}
	rest := tool.Result.Text[at+len(marker):]
	digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
	if code, err := strconv.Atoi(digits); err == nil && code != 0 {
		tool.Result.ExitCode, tool.Result.Error = code, true
	}
}

// SetSeen records what a successful read of one file saw, from text without line numbers. The client
// may have clipped it, so the content is partial.
func SetSeen(tool *thread.Tool, text string) {
	if tool.Action == thread.Read && len(tool.Files) == 1 && !tool.Result.Error {
		tool.Files[0].Content, tool.Files[0].Partial = &text, true
	}
}
