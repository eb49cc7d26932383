package format

import (
	"strings"

	"clew/outline/recap"
	"clew/thread"
)

type launchCommandJSON struct {
	Args     []string `json:"args"`
	Dir      string   `json:"cwd"`
	Env      []string `json:"env,omitempty"`
	Verified bool     `json:"verified"`
}

// LaunchLine returns the command for a POSIX shell. A prompt keeps its line breaks, to be read.
func LaunchLine(l thread.Command) string {
	line := Command("cd", l.Dir) + " &&"
	for _, variable := range l.Env {
		if name, value, _ := strings.Cut(variable, "="); value == "" {
			line += " env -u " + name
		} else {
			line += " " + name + "=" + Quote(value)
		}
	}
	for _, arg := range l.Args {
		if strings.Contains(arg, "\n") && Clean(arg) == arg {
			line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		} else {
			line += " " + Quote(arg)
		}
	}
	return line
}

// A Launch is a command that carries a session on.
type Launch struct {
	Session *thread.Session
	Command thread.Command
}

// Print implements Result.
func (l Launch) Print(p *Printer) {
	if p.Format == Text {
		p.Print(LaunchLine(l.Command) + "\n")
		return
	}
	p.Object(struct {
		ofSession
		launchCommandJSON
		Command string `json:"command"`
	}{ofSession{p.SessionJSON(l.Session)}, launchCommandJSON(l.Command), LaunchLine(l.Command)}, "")
}

// The values of handoff's --intent.
const (
	IntentContinue = "continue"
	IntentReview   = "review"
)

// HandoffPreface returns what tells another agent to do with the recap of a source's session.
func HandoffPreface(source, intent, note string) string {
	preface := recap.HandoffContinue + Line(source) + " session. " +
		"Check the recap below against the files, then carry on where it stopped.\n"
	if intent == IntentReview {
		preface = recap.HandoffReview + Line(source) + " session. " +
			"Check the recap below against the files and what the user asked for. " +
			"Report what is wrong or missing; change nothing.\n"
	}
	if note != "" {
		preface += "\n" + recap.HandoffNote + Clean(note) + "\n"
	}
	return preface + "\n"
}
