package app

import (
	"context"
	"strings"

	"clew/cmd/clew/launch"
	"clew/format"
	"clew/outline/budget"
)

// Handoff starts another agent in a session's directory, with the recap as its prompt.
type Handoff struct {
	Recap
	To     string // a program, or the name of a source
	Intent string // format.IntentReview, or else to continue
	Note   string
	DryRun bool
}

// Run implements Request.
func (r Handoff) Run(ctx context.Context, a *App) error {
	if r.To == "" {
		return Usagef("Name the agent to start with --to: %s.", strings.Join(launch.Agents(a.Agents), ", "))
	}
	agent, err := launch.AgentNamed(a.Agents, r.To)
	if err != nil {
		return Usagef("--to: %v.", err)
	}
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	text := *a.Printer
	text.Format = format.Text
	result, err := a.recapOf(ctx, named, brief{
		bound:      r.bound(budget.Default),
		printer:    &text,
		preface:    format.HandoffPreface(named.owner.Source.Name(), r.Intent, r.Note),
		wholeWords: !r.Budget.Given && r.MaxChars == 0,
	})
	if err != nil {
		return err
	}
	command, err := agent.Start(result.Session, text.Render(result.Print))
	if err != nil {
		return err
	}
	return a.launch(result.Session, command, !r.DryRun)
}
