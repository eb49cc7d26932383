package outcome

import (
	"fmt"
	"strings"
	"testing"

	"clew/thread"
)

// A run is a command with what it printed and its exit code.
type run struct {
	command, output string
	exitCode        int
}

func (r run) event() thread.Event {
	result := &thread.Result{Text: r.output, Error: r.exitCode != 0, ExitCode: r.exitCode}
	return thread.Event{Kind: thread.ToolCall, Name: "shell", Tool: &thread.Tool{Action: thread.Shell, Command: r.command, Result: result}}
}

func (r run) judged() Call {
	event := r.event()
	return OfEvent(&event)
}

func reportOf(t testing.TB, events ...thread.Event) *Report {
	t.Helper()
	report, err := Of(thread.FromEvents(events), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// brief prints a call as "failed hidden test- lint+ [main 1a2b3c4 Subject] end=3 fixed=5: cause".
func brief(c *Call) string {
	words := []string{string(c.Status)}
	if c.Hidden {
		words = append(words, "hidden")
	}
	if c.Harmless {
		words = append(words, "harmless")
	}
	for _, check := range c.Checks {
		words = append(words, string(check.Kind)+map[Status]string{Passed: "+", Failed: "-", Unknown: "?"}[check.Status])
	}
	for _, commit := range c.Commits {
		words = append(words, "["+thread.JoinNonEmpty(" ", commit.Branch, commit.Hash, commit.Subject)+"]")
	}
	if c.EndRef != 0 {
		words = append(words, fmt.Sprint("end=", c.EndRef))
	}
	if c.ResolvedAt != 0 {
		words = append(words, fmt.Sprint("fixed=", c.ResolvedAt))
	}
	return thread.JoinNonEmpty(": ", strings.Join(words, " "), c.Cause)
}
