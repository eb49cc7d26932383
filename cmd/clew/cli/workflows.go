package cli

import "clew/cmd/clew/app"

func workflowsCommand() command {
	return command{
		name: "workflows", args: "[SESSION]",
		summary:  "List a session's workflow runs, or the agents of one",
		details:  "Read an agent's thread with `clew outline SESSION --subagent ID`.\n\n" + sessionHelp,
		examples: []string{"clew workflows", "clew workflows e27c2609f5be6d --run 11"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Workflows)
			f.StringVarP(&r.RunID, "run", "r", "", "the run with this `ID`, or launched at this ref")
			f.session(&r.Target)
			return r
		},
	}
}
