package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clew/outline/outcome"
	"clew/thread"
	"clew/thread/shell"
)

// failureItems lists the failures that nothing resolved, newest first and with retries folded, and
// after the first of them one item for all that were fixed. Harmless ones are left out.
func (r *Recap) failureItems(calls *survey) []*candidate {
	open, byGoal := slices.Clone(calls.failedTools), map[string]*candidate{}
	var fixed []*outcome.Call
	for i := len(calls.report.Calls) - 1; i >= 0; i-- {
		call := &calls.report.Calls[i]
		if call.Status == outcome.Failed && !call.Harmless && call.ResolvedAt > 0 {
			fixed = append(fixed, call)
		}
		if !call.Open() {
			continue
		}
		goal := goalOf(call)
		if newer := byGoal[goal]; newer != nil {
			newer.Earlier = append(newer.Earlier, call.Ref)
			continue
		}
		byGoal[goal] = known(Item{Ref: call.Ref, Text: r.commandLine(call), Outcome: failureOf(call)})
		open = append(open, byGoal[goal])
	}
	slices.SortFunc(open, func(a, b *candidate) int { return b.Ref - a.Ref })
	if len(fixed) == 0 {
		return open
	}
	return slices.Insert(open, min(len(open), 1), known(r.fixedItem(fixed)))
}

// fixedItem is given the failures newest first.
func (r *Recap) fixedItem(fixed []*outcome.Call) Item {
	const commandLength = 60
	newest := fixed[0]
	item := Item{Ref: newest.Ref, Text: thread.OneLine(r.commandLine(newest), commandLength), Fixed: true}
	item.Outcome = fmt.Sprintf("fixed: it passed later, at #%d", newest.ResolvedAt)
	for _, call := range fixed[1:] {
		item.Earlier = append(item.Earlier, call.Ref)
	}
	if len(item.Earlier) > 0 {
		item.Outcome += ", and the earlier ones were fixed too"
	}
	return item
}

func failureOf(call *outcome.Call) string {
	why := cmp.Or(call.Cause, "no output")
	switch {
	case call.Hidden:
		return "failed, though it exited 0: " + why
	case call.ExitCode != 0:
		return fmt.Sprintf("exit %d: %s", call.ExitCode, why)
	}
	return why
}

func (r *Recap) commandLine(call *outcome.Call) string {
	if call.Spawn {
		return subagentLabel(call.Subagent, thread.OneLine(call.Command, labelLength))
	}
	return oneLineCommand(call.Command, r.options.Dirs)
}

// goalOf is equal for the retries of a command: those that differ only in a pipe, or in a commit's message.
func goalOf(call *outcome.Call) string {
	if slices.ContainsFunc(gitCommands(call.Command), func(args []string) bool { return args[0] == "commit" }) {
		return "git commit"
	}
	goal, _, _ := strings.Cut(call.Command, " | ")
	return strings.TrimSuffix(goal, " 2>&1")
}

// delivers reports whether a command commits, merges or pushes the work, or opens a pull request.
func delivers(call *outcome.Call) bool {
	return strings.Contains(call.Command, "gh pr create") || slices.ContainsFunc(gitCommands(call.Command), func(args []string) bool {
		return shell.Among("commit push merge rebase cherry-pick", args[0])
	})
}
