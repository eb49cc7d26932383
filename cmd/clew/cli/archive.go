package cli

import "clew/cmd/clew/app"

func archiveCommand() command {
	return command{
		name: "archive", args: "[SESSION]",
		summary: "Keep packed copies of sessions, which stay readable when their agent deletes them",
		details: `Copies one session, or those that the filters select, with their subagents, workflows and spilled
output, from files and from databases. Only what has changed is written. Every event that was ever
archived stays readable and searchable, with its ref, whatever becomes of the original, until --remove.
Hidden sessions are left out.

--verify checks the whole archive, unless a session or filters narrow it, and copies no new session.
--unpack also prints the command that puts the files back, after which the client can resume the session.`,
		examples: []string{
			"clew archive --all", "clew archive --verify",
			"clew archive --unpack e27c2609f5be6d --output restored", "clew archive --remove e27c2609f5be6d",
		},
		define: func(f *flagSet) app.Request {
			r := new(app.Archive)
			f.optionalArgument(&r.Session)
			f.filters(&r.Filters)
			f.BoolVar(&r.Verify, "verify", false, "check the copies, and mend damaged ones from their originals")
			f.BoolVar(&r.Unpack, "unpack", false, "write the original files of SESSION below --output")
			f.BoolVar(&r.Remove, "remove", false, "delete every copy of SESSION")
			f.output(&r.Output, "with --unpack: the `DIR` to write to")
			return r
		},
	}
}
