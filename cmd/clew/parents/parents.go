// Package parents lists the processes above this one, by which nested clients are told apart.
package parents

import (
	"os"
	"strings"

	"clew/reader"
)

// deepest bounds the walk, in case ids are reused while it runs.
const deepest = 64

// All yields the parent, its parent and so on, as far as the system shows them. Where it shows
// none, it yields the parent with an empty environment.
func All(yield func(reader.Process) bool) {
	id := os.Getppid()
	for depth := 0; id > 0 && depth < deepest; depth++ {
		parent, environment, err := inspect(id)
		if err != nil && depth > 0 {
			return
		}
		if !yield(reader.Process{ID: id, Env: reader.Env{Vars: lookupIn(environment)}}) {
			return
		}
		id = parent
	}
}

// lookupIn reads variables from NAME=VALUE entries that each end with a NUL.
func lookupIn(environment []byte) func(name string) string {
	entries := "\x00" + string(environment)
	return func(name string) string {
		_, rest, _ := strings.Cut(entries, "\x00"+name+"=")
		value, _, _ := strings.Cut(rest, "\x00")
		return value
	}
}
