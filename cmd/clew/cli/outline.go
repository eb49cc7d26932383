package cli

import "clew/cmd/clew/app"

func outlineCommand() command {
	return command{
		name: "outline", args: "[SESSION]",
		summary: "List a session's events, one numbered row each",
		details: `A row gives the command, or the file and its lines; a failure has [error], its exit code and the line
that says why. Where --last leaves them out, the front matter gives the first and the latest prompt
and the latest plan and to-do list, and the end of a long last reply. A ref such as #131 never
changes: pass it to ` + "`clew read`" + `.

` + sessionHelp,
		examples: []string{"clew outline --last 40", "clew outline e27c2609f5be6d --errors", "clew outline --subagent 12"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Outline)
			f.view(&r.View)
			f.BoolVar(&r.Times, "times", false, "show when each event happened and how long each call took")
			f.BoolVar(&r.Follow, "follow", false, "go on printing events as they arrive, until interrupted")
			return r
		},
	}
}
