package cli

import "clew/cmd/clew/app"

func resumeCommand() command {
	return command{
		name: "resume", args: "[SESSION]",
		summary: "Print the command that reopens a session in its client, or run it",
		details: `The command changes to the session's directory first. A form that was never run against the real client
is marked as such on standard error. Where a client cannot reopen a session, use ` + "`clew handoff`" + `.

` + sessionHelp,
		examples: []string{"clew resume e27c2609f5be6d", "clew resume \"retry budget\" --exec", "clew resume --fork --exec"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Resume)
			f.BoolVar(&r.Exec, "exec", false, "run the command")
			f.BoolVar(&r.Fork, "fork", false, "open a copy and leave the session as it is")
			f.StringVar(&r.With, "with", "", "the `PROGRAM` to open it with, where several share a store")
			f.session(&r.Target)
			return r
		},
	}
}
