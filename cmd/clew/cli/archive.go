package cli

import "clew/cmd/clew/app"

func archiveCommand() command {
	return command{
		name: "archive", args: "[SESSION]",
		summary: "Keep packed copies of sessions, which stay readable when their agent deletes them",
		details: `Copies one session, or those that the filters select, with their subagents, workflows and spilled
output. Only what has changed is written, and a shorter or damaged original never replaces a copy.
Every command then reads a session from its copy once the original is gone, with the same ids and refs.
Hidden sessions and those in a database are left out.`,
		examples: []string{"clew archive --all", "clew archive --unpack e27c2609f5be6d --output restored", "clew archive --remove e27c2609f5be6d"},
		define: func(f *flagSet) app.Request {
			r := new(app.Archive)
			f.optionalArgument(&r.Session)
			f.filters(&r.Filters)
			f.BoolVar(&r.Unpack, "unpack", false, "write the original files of SESSION below --output")
			f.BoolVar(&r.Remove, "remove", false, "delete the copy of SESSION")
			f.output(&r.Output, "with --unpack: the `DIR` to write to")
			return r
		},
	}
}
