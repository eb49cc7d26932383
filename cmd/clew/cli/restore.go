package cli

import "clew/cmd/clew/app"

func restoreCommand() command {
	return command{
		name: "restore", args: "PATH",
		summary: "Print a file as it stood, rebuilt from recorded writes, reads, edits and patches",
		details: `Standard error says whether the text is exact as recorded, or partial and why. A file that was
deleted is printed as it last stood. --at and the filters choose where its history ends; what any
session did before that counts.

` + pathHelp,
		examples: []string{"clew restore notes.md --list", "clew restore notes.md --at 'e27c2609f5be6d#14'", "clew restore notes.md --output notes.md"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Restore)
			f.argument(&r.Path)
			f.filters(&r.Filters)
			f.StringVar(&r.At, "at", "", "as it stood after the event at `ADDRESS`, or after a session")
			f.BoolVar(&r.List, "list", false, "list its versions")
			f.output(&r.Output, "write the text to this `FILE`")
			return r
		},
	}
}
