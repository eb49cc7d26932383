package catalog

import (
	"fmt"
	"strings"
)

// mostCandidates bounds the lines of an error that lists what was meant.
const mostCandidates = 12

// A LookupError is the error for a project, session, subagent, run or entry that does not exist, or for a
// name that fits several.
type LookupError struct {
	Ambiguous bool
	Message   string
}

func (m *LookupError) Error() string { return m.Message }

// NotFound returns a LookupError with a message of whole sentences.
func NotFound(format string, args ...any) error {
	return &LookupError{Message: fmt.Sprintf(format, args...)}
}

func ambiguous(what, query string, candidates []string) error {
	return &LookupError{Ambiguous: true, Message: fmt.Sprintf("Ambiguous %s %q. Matches:%s", what, query, listed(candidates))}
}

func listed(candidates []string) string {
	shown := candidates[:min(len(candidates), mostCandidates)]
	list := "\n  " + strings.Join(shown, "\n  ")
	if more := len(candidates) - len(shown); more > 0 {
		list += fmt.Sprintf("\n  and %d more", more)
	}
	return list
}
