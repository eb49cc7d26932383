package main

import (
	"context"
	"strings"

	"clew/cmd/clew/launch"
	"clew/format"
)

func handoffCommand() command {
	return command{
		name: "handoff", args: "[SESSION] --to AGENT", maxArgs: 1,
		summary: "Start another agent in a session's directory, with its recap",
		details: `AGENT is a program such as claude or codex, or the name of a source. The prompt is the recap with all of
the user's words uncut, unless --tokens or --max-chars bounds it. It is passed as one argument, which
must be under 128 KiB.

` + sessionHelp,
		examples: []string{"clew handoff --to codex", "clew handoff e27c2609f5be6d --to claude --intent review --dry-run"},
		secrets:  masksUnlessReveal,
		define: func(f *flagSet) action {
			flags := handoffFlags{intent: format.IntentContinue}
			f.StringVar(&flags.to, "to", "", "the `AGENT` to start")
			choice(f, &flags.intent, "intent", "", "the agent's `TASK`", format.IntentContinue, format.IntentReview)
			f.StringVar(&flags.note, "note", "", "`TEXT` of your own to add to the prompt")
			f.BoolVar(&flags.dryRun, "dry-run", false, "print the command and start nothing")
			flags.define(f)
			return flags.run
		},
	}
}

type handoffFlags struct {
	briefFlags
	to, intent, note string
	dryRun           bool
}

func (h *handoffFlags) run(ctx context.Context, a *app, args []string) error {
	if h.to == "" {
		return usagef("Name the agent to start with --to: %s.", strings.Join(launch.Agents(a.agents), ", "))
	}
	agent, err := launch.AgentNamed(a.agents, h.to)
	if err != nil {
		return usagef("--to: %v.", err)
	}
	named, err := h.target.resolve(ctx, a, args)
	if err != nil {
		return err
	}
	brief, err := a.openBrief(ctx, named, h.bound())
	if err != nil {
		return err
	}
	brief.WholeWords = !h.budget.given && h.chars == 0
	prompt, err := a.out.Handoff(brief, h.intent, h.note)
	if brief.Thread.Close(); err != nil { // now, since a launch does not return
		return err
	}
	command, err := agent.Start(brief.Session, prompt)
	if err != nil {
		return err
	}
	return a.launch(brief.Session, command, !h.dryRun)
}
