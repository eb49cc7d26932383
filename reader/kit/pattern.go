package kit

import (
	"regexp"
	"sync"
)

// Pattern compiles an expression when it is first used, so that no command waits for the readers of other agents.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
