package format

import (
	"strings"

	"clew/thread"
)

type launchCommandJSON struct {
	Args     []string `json:"args"`
	Dir      string   `json:"cwd"`
	Verified bool     `json:"verified"`
}

// LaunchLine returns the command for a POSIX shell. A prompt keeps its line breaks, to be read.
func LaunchLine(l thread.Command) string {
	line := Command("cd", l.Dir) + " &&"
	for _, arg := range l.Args {
		if strings.Contains(arg, "\n") && Clean(arg) == arg {
			line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		} else {
			line += " " + Quote(arg)
		}
	}
	return line
}

// Launch prints a command that carries a session on.
func (p *Printer) Launch(session *thread.Session, l thread.Command) {
	if p.Format == Text {
		p.Print(LaunchLine(l) + "\n")
		return
	}
	p.Object(struct {
		ofSession
		launchCommandJSON
		Command string `json:"command"`
	}{ofSession{p.SessionJSON(session)}, launchCommandJSON(l), LaunchLine(l)}, "")
}

// The values of handoff's --intent.
const (
	IntentContinue = "continue"
	IntentReview   = "review"
)

// Handoff returns the prompt that passes a session to another agent: what to do, and the recap.
func (p *Printer) Handoff(b *Brief, intent, note string) (prompt string, err error) {
	brief := *b
	brief.Before = "Take over the work of an earlier " + Line(b.Session.Source) + " session. Check the recap below against the files, then carry on where it stopped.\n"
	if intent == IntentReview {
		brief.Before = "Review the work of an earlier " + Line(b.Session.Source) + " session. Check the recap below against the files and what the user asked for. Report what is wrong or missing; change nothing.\n"
	}
	if note != "" {
		brief.Before += "\nThe user adds: " + Clean(note) + "\n"
	}
	brief.Before += "\n"
	prompt = p.Render(func(p *Printer) {
		p.Format = Text
		err = p.Recap(&brief)
	})
	return prompt, err
}
