package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"clew/outline"
	"clew/outline/outcome"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
	"clew/thread/shell"
)

// A Usage is one way in which a command was run.
type Usage struct {
	Place        // of its latest pass, or if it never passed of its latest run
	Command      string
	Status       outcome.Status // of that run
	Runs, Passes int

	probe bool
}

// better reports whether one run tells more than another of how a command is run.
func (u *Usage) better(other *Usage) int {
	return cmp.Or(cmp.Compare(min(other.Passes, 1), min(u.Passes, 1)), other.when().Compare(u.when()))
}

// Like returns the distinct commands that hold all of some words, those that passed most recently
// first. Commands that only look things up, as a search for those words does, come last.
func Like(ctx context.Context, s Scope, words []string) (usages []Usage) {
	find := func(t *catalog.Thread) ([]Usage, error) {
		return runsIn(t, words)
	}
	known, index := seen{}, map[string]int{}
	for _, found := range eachSession(ctx, s, []string{longest(words)}, reader.Scope{DefaultFieldsOnly: true}, find) {
		for _, run := range found {
			if !known.isNew(&run.Place) {
				continue
			}
			key := withoutPaging(run.Command)
			at, met := index[key]
			if !met {
				index[key], usages = len(usages), append(usages, run)
				continue
			}
			runs, passes := usages[at].Runs+1, usages[at].Passes+run.Passes
			if run.better(&usages[at]) < 0 {
				usages[at] = run
			}
			usages[at].Runs, usages[at].Passes = runs, passes
		}
	}
	slices.SortStableFunc(usages, func(a, b Usage) int {
		if a.probe == b.probe {
			return a.better(&b)
		}
		if a.probe {
			return 1
		}
		return -1
	})
	return usages
}

// runsIn returns a usage for each matching run, the latest first.
func runsIn(t *catalog.Thread, words []string) (found []Usage, err error) {
	for ref := t.Len(); ref > 0; ref-- {
		if entry := t.Entry(ref); entry.Action != thread.Shell || entry.CannotMatch {
			continue
		}
		event, err := t.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		if !holdsAll(event.Tool.Command, words) || !hasCommandWith(event.Tool.Command, words) {
			continue
		}
		call, err := outcome.OfCall(t.Thread, &event)
		if err != nil {
			return nil, err
		}
		if call == nil || call.Status == outcome.Unknown || call.Status == outcome.Stopped && call.EndRef == 0 {
			continue // it never ran
		}
		command := outline.ShortCommand(call.Command, t.Session.Project)
		run := Usage{Place: placeOf(t, &event), Command: command, Status: call.Status, Runs: 1, probe: call.Probe}
		if call.Status == outcome.Passed {
			run.Passes = 1
		}
		found = append(found, run)
	}
	return found, nil
}

// hasCommandWith reports whether each word opens an argument of one simple command, or a part of one.
// So "go test" is not found in "git add a_test.go", nor in a commit's message.
func hasCommandWith(script string, words []string) bool {
	commands, _ := shell.Parse(script)
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }
	partsOf := func(args []string) (parts []string) {
		for _, arg := range args {
			if !strings.ContainsAny(arg, " \n") {
				parts = append(parts, strings.FieldsFunc(strings.ToLower(arg), isSeparator)...)
			}
		}
		return parts
	}
	wanted := partsOf(words)
	return slices.ContainsFunc(commands, func(c shell.Command) bool {
		parts := partsOf(slices.Concat(c.Env, c.Args))
		return !slices.ContainsFunc(wanted, func(word string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, word) })
		})
	})
}

// withoutPaging drops from a command what only trims its output.
func withoutPaging(command string) string {
	if at := strings.LastIndex(command, "| "); at > 0 {
		rest := command[at+len("| "):]
		if (strings.HasPrefix(rest, "head") || strings.HasPrefix(rest, "tail")) && !strings.ContainsAny(rest, ";&\n") {
			command = command[:at]
		}
	}
	return strings.TrimSuffix(strings.Join(strings.Fields(command), " "), " 2>&1")
}
