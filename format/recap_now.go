package format

import (
	"fmt"
	"strings"

	"clew/outline/outcome"
	"clew/outline/recap"
	"clew/thread"
)

// staleAfter is the number of calls after which a to-do list is said to have stood still.
const staleAfter = 12

// RecapNow returns the Now of a recap as it is printed.
func (p *Printer) RecapNow(now recap.Now) string {
	if p.Format.IsJSON() {
		return p.encodeAt(now, 1)
	}
	w := nowWriter{Printer: p}
	w.fact("Handoff, by clew", now.Handoff)
	w.fact("Asked before", now.Task)
	w.fact("Asked", now.Asked)
	w.fact("The user added", now.Answer)
	w.doing(now.Doing)
	for i, check := range now.Checks {
		if i > 0 && check.Ref == now.Checks[i-1].Ref && (check.Passed || !now.Checks[i-1].Passed) {
			check.Failure = recap.Failure{Ref: check.Ref} // the line above has the rest
		}
		w.check(check)
	}
	for _, failure := range now.Open {
		w.line("Unresolved: #%d%s", failure.Ref, w.failure(failure))
	}
	for _, running := range now.Running {
		w.line("Running: #%d %s", running.Ref, p.inline(running.Text))
	}
	w.commit(now)
	w.fact("Last said", now.Said)
	w.fact("Last did", now.Did)
	if now.Unstarted {
		w.line("Nothing has been said or done since #%d.", now.Asked.Ref)
	}
	w.fact("Stopped by", now.StoppedBy)
	if w.text.Len() == 0 {
		return ""
	}
	return "\n## Now\n" + w.text.String()
}

type nowWriter struct {
	*Printer
	text strings.Builder
}

func (w *nowWriter) line(layout string, args ...any) { fmt.Fprintf(&w.text, "- "+layout+"\n", args...) }

func (w *nowWriter) fact(name string, fact *recap.Fact) {
	if fact != nil {
		w.line("%s: #%d %s", name, fact.Ref, w.inline(fact.Text))
	}
}

func (w *nowWriter) doing(doing *recap.Progress) {
	if doing == nil {
		return
	}
	age := ""
	if doing.CallsSince >= staleAfter {
		age = fmt.Sprintf("; the list is %d calls old", doing.CallsSince)
	}
	w.line("Doing: #%d %s (%d/%d done%s)", doing.Ref, w.inline(doing.Text), doing.Done, doing.Total, age)
}

func (w *nowWriter) check(check recap.Check) {
	name, verdict := "Tests", "failed"
	switch check.Kind {
	case outcome.Build:
		name = "Build"
	case outcome.Lint:
		name = "Lint"
	}
	if check.Passed {
		verdict = "passed"
	}
	w.line("%s: %s at #%d%s", name, verdict, check.Ref, w.failure(check.Failure))
}

func (w *nowWriter) failure(f recap.Failure) (text string) {
	if f.Command != "" {
		text += " " + codeSpan(Line(f.Command))
	}
	if f.Cause != "" {
		text += ": " + w.inline(f.Cause)
	}
	if f.EditedSince > 0 {
		text += "; " + thread.Plural(f.EditedSince, "file") + " edited since"
	}
	return text
}

func (w *nowWriter) commit(now recap.Now) {
	names, label := make([]string, len(now.Changed)), "Changed, with no commit recorded"
	if commit := now.Commit; commit != nil {
		w.line("Last commit: #%d %s", commit.Ref, w.inline(thread.JoinNonEmpty(" ", commit.Hash, commit.Subject)))
		label = "Changed since"
	}
	for i, file := range now.Changed {
		names[i] = w.inline(file.Path)
		if now.Commit != nil && file.Ref < now.Commit.Ref {
			label = "Changed, and in no commit"
		}
	}
	switch {
	case now.MoreChanged > 0:
		w.line("%s: %s and %d more", label, strings.Join(names, ", "), now.MoreChanged)
	case len(names) > 0:
		w.line("%s: %s", label, strings.Join(names, ", "))
	}
}
