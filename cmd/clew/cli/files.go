package cli

import "clew/cmd/clew/app"

func filesCommand() command {
	return command{
		name: "files", args: "[SESSION]",
		summary: "List what a session read, edited, wrote and deleted",
		details: `Operations come in order, each with its ref. Those of subagents and of rewound turns count, and
failed ones do not. What a shell command did to a file shows only where the client records it.

` + sessionHelp,
		examples: []string{"clew files", "clew files e27c2609f5be6d --op edit,write,delete"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Files)
			f.thread(&r.Target)
			f.operations(&r.Ops)
			return r
		},
	}
}
