package cli

import "clew/cmd/clew/app"

func timelineCommand() command {
	return command{
		name: "timeline", args: "[DIR]",
		summary: "List the file operations below a directory in order, grouped by session",
		details: `DIR is the current directory unless it is given. A path that git does not track is marked, since
the transcripts may hold its only copy. --since and --until also select the operations.

` + pathHelp,
		examples: []string{"clew timeline --since 2d", "clew timeline internal/retry --op edit,write,delete"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Timeline)
			f.argument(&r.Path)
			f.filters(&r.Filters)
			f.operations(&r.Ops)
			f.positive(&r.Limit, "limit", "n", "print only the newest `N` operations")
			return r
		},
	}
}
