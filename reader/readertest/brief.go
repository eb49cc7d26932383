package readertest

import (
	"fmt"
	"strings"
	"testing"

	"clew/thread"
)

// Brief prints a thread's events and warnings on one line, so that a test case is one line too:
//
//	user: Why? | ~thinking: Hm | bash `ls` -> exit 2: no such file | view read:a.go @agent -> ok: x | !cut_tail
//
// where "~" marks an abandoned event and "@" its subagent. It checks each event against its entry.
func Brief(t *testing.T, th *thread.Thread) string {
	t.Helper()
	var lines []string
	for i, event := range Events(t, th) {
		conformEvent(t, &event, th.Entries[i])
		lines = append(lines, briefEvent(&event))
	}
	for _, warning := range th.Warnings {
		lines = append(lines, "!"+warning.Code)
	}
	return strings.Join(lines, " | ")
}

func briefEvent(e *thread.Event) string {
	words, text := []string{e.Kind.String(), e.Name}, ": "+thread.Shown(e.Text)
	if e.Kind == thread.Message {
		words[0] = e.Role.String()
	}
	if tool := e.Tool; tool != nil {
		words, text = words[1:], briefResult(tool)
		if tool.Command != "" {
			words = append(words, "`"+tool.Command+"`")
		}
		for _, op := range tool.Files {
			words = append(words, string(op.Op)+":"+op.Path)
		}
	}
	if e.Subagent != "" {
		words = append(words, "@"+e.Subagent)
	}
	if e.Abandoned {
		words[0] = "~" + words[0]
	}
	return thread.JoinNonEmpty(" ", words...) + text
}

func briefResult(tool *thread.Tool) string {
	if tool.Result == nil {
		return ""
	}
	outcome := "ok"
	switch {
	case tool.Denied:
		outcome = "denied"
	case tool.Result.Error && tool.Result.ExitCode != 0:
		outcome = fmt.Sprint("exit ", tool.Result.ExitCode)
	case tool.Result.Error:
		outcome = "error"
	}
	if tool.UserWords != "" {
		outcome += " (" + tool.UserWords + ")"
	}
	return " -> " + outcome + ": " + thread.Shown(tool.Result.Text)
}
