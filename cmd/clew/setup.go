package main

import (
	"context"
	"strings"

	"clew/cmd/clew/setup"
)

func setupCommand() command {
	return command{
		name: "setup", args: "AGENT", maxArgs: 1,
		summary: "Print what to paste so that an agent uses clew",
		details: `It prints the settings for the hook (Claude Code only), a few lines of instructions for the agent, and
its configuration for ` + "`clew mcp`" + `. It edits nothing. AGENT is the name of a source.`,
		examples:  []string{"clew setup claude-code", "clew setup codex"},
		storeless: true,
		define:    func(*flagSet) action { return runSetup },
	}
}

func runSetup(_ context.Context, a *app, args []string) error {
	agents := setup.Agents()
	if len(args) == 0 {
		return usagef("Name an agent: %s.", strings.Join(agents, ", "))
	}
	steps := setup.Steps(args[0])
	if steps == nil {
		return usagef("Unknown agent %q.%s The agents are %s.", args[0], didYouMean(args[0], agents), strings.Join(agents, ", "))
	}
	a.out.Setup(steps)
	return nil
}
