package cli

import "clew/cmd/clew/app"

func diffCommand() command {
	return command{
		name: "diff", args: "[SESSION] [PATH]",
		summary: "Print what a session changed, as a unified diff",
		details: `Paths are relative to the session's directory, where git apply takes the diff. A file whose history
is not exact follows a "# partial" line that says why. Subagents' changes count; what a shell command
wrote is not recorded. PATH keeps one file, or those below a directory.

` + sessionHelp,
		examples: []string{"clew diff --stat", "clew diff e27c2609f5be6d internal/retry", "clew diff e27c2609f5be6d --tokens 0"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Diff)
			f.BoolVar(&r.Stat, "stat", false, "one line for each file, with the lines added and removed")
			f.thread(&r.Target)
			f.argument(&r.Path)
			f.budget(&r.Budget)
			f.nonNegative(&r.Offset, "offset", "", "go on from byte `N`, as a cut output says")
			f.cursor = []string{"offset"}
			return r
		},
	}
}
