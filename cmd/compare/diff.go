package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// A difference is a command whose output is not the same from both builds.
type difference struct{ command, before, after string }

// notRun stands for the output of a command that only one build led to, such as a continuation.
const notRun = "(not run)\n"

func differences(before, after []result) []difference {
	unpaired := map[string]string{}
	for _, r := range after {
		unpaired[r.command] = r.output
	}
	var found []difference
	for _, r := range before {
		output, ok := unpaired[r.command]
		if !ok {
			output = notRun
		}
		if output != r.output {
			found = append(found, difference{r.command, r.output, output})
		}
		delete(unpaired, r.command)
	}
	for _, r := range after {
		if _, ok := unpaired[r.command]; ok {
			found = append(found, difference{r.command, notRun, r.output})
		}
	}
	return found
}

func printDifferences(w io.Writer, homeName string, found []difference, o options) {
	shown := min(len(found), o.shown)
	for _, d := range found[:shown] {
		fmt.Fprintf(w, "%s: %s\n", homeName, d.command)
		if o.wholeDiff {
			fmt.Fprintf(w, "%s", diff.Diff("old", []byte(d.before), "new", []byte(d.after)))
		} else {
			fmt.Fprint(w, d.firstLine())
		}
	}
	if len(found) > shown {
		fmt.Fprintf(w, "%s: and %d more\n", homeName, len(found)-shown)
	}
}

// firstLine shows both outputs around the first byte at which they differ.
func (d difference) firstLine() string {
	const lead, width = 60, 180
	at := 0
	for at < min(len(d.before), len(d.after)) && d.before[at] == d.after[at] {
		at++
	}
	common := d.before[:at]
	start := max(strings.LastIndexByte(common, '\n')+1, at-lead)
	excerpt := func(output string) string {
		line, _, _ := strings.Cut(output[start:], "\n")
		return strings.ToValidUTF8(line[:min(len(line), width)], "")
	}
	number := strings.Count(common, "\n") + 1
	return fmt.Sprintf("  %d - %s\n  %d + %s\n", number, excerpt(d.before), number, excerpt(d.after))
}
