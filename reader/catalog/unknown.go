package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clew/thread"
)

// A type of record is common in a thread if it has this many, and one for every so many events.
const (
	leastCommonRecords = 5
	eventsPerCommon    = 10
)

// unknownTypes returns the warning for a thread in which a type of record that its reader does not
// know is common.
func (f *Session) unknownTypes(t *thread.Thread, subagent *thread.Subagent) []thread.Warning {
	var common []string
	for _, name := range slices.Sorted(maps.Keys(t.Unknown)) {
		if count := t.Unknown[name]; count >= leastCommonRecords && count*eventsPerCommon >= t.Len() {
			common = append(common, fmt.Sprintf("%q (%d)", thread.OneLine(name, 40), count))
		}
	}
	warned := slices.ContainsFunc(t.Warnings, func(w thread.Warning) bool { return w.Code == thread.WarnNotUnderstood })
	if len(common) == 0 || warned {
		return nil
	}
	if client := f.Source.Client(); client.Manifest != "" && client.Format == "" {
		return nil // a manifest leaves records out on purpose
	}
	path := f.Location.Path
	if subagent != nil {
		path = subagent.Transcript
	}
	return []thread.Warning{{
		Code: thread.WarnNotUnderstood, Path: path,
		Message: "events may be missing, since many of its records are of a type that clew does not know: " +
			strings.Join(common[:min(len(common), 3)], ", "),
	}}
}
