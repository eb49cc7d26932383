package cli

import (
	"clew/cmd/clew/app"
	"clew/format"
)

func handoffCommand() command {
	return command{
		name: "handoff", args: "[SESSION] --to AGENT",
		summary: "Start another agent in a session's directory, with its recap",
		details: `AGENT is a program such as claude or codex, or the name of a source. The prompt is the recap with all of
the user's words uncut, unless --tokens or --max-chars bounds it. It is passed as one argument, which
must be under 128 KiB.

` + sessionHelp,
		examples: []string{"clew handoff --to codex", "clew handoff e27c2609f5be6d --to claude --intent review --dry-run"},
		secrets:  revealFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Handoff)
			f.StringVar(&r.To, "to", "", "the `AGENT` to start")
			f.oneOf(&r.Intent, "intent", "", "the agent's `TASK`", []string{format.IntentContinue, format.IntentReview})
			f.StringVar(&r.Note, "note", "", "`TEXT` of your own to add to the prompt")
			f.BoolVar(&r.DryRun, "dry-run", false, "print the command and start nothing")
			f.recap(&r.Recap)
			return r
		},
	}
}
