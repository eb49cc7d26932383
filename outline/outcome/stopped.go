package outcome

import "strings"

// stoppages are in the first line of a client's own result for a command that it did not let run to its end.
var stoppages = [...]string{
	"blocked", "cancel", "interrupted", "aborted", "rejected", "sibling tool call", "approval", "permission to use",
	"requested permission", "permission for this", "doesn't want", "by user", "by the user", "not allowed", "declined",
	"skipped",
}

// wasStopped reports whether an error is the client's or the person's, and not the command's.
func wasStopped(output string, exitCode int, command string) bool {
	if contains(tail(output), "[Request interrupted", "aborted by user") {
		return true
	}
	if exitCode != 0 {
		return exitCode == 130
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(output), "\n")
	lower := strings.ToLower(first)
	switch {
	case first == "", strings.Contains(command, "git commit") && contains(lower, "hook", "commit"):
		return false
	case contains(lower[:min(len(lower), 120)], stoppages[:]...):
		return !hasPrefix(lower, "error:", "fatal:", "! [", "to ") || contains(lower, "user", "tool", "approval")
	}
	// One sentence with no word of failure and no exit code is what the person said in refusing.
	if rest != "" || strings.Contains(first, ":") || !strings.Contains(first, " ") {
		return false
	}
	lines := markSuspects(readLines(first))
	return len(lines) == 1 && lines[0].sign == plain
}
