package cli

import "clew/cmd/clew/app"

func tagCommand() command {
	return command{
		name: "tag", args: "SESSION [TAG...]",
		summary: "Show, add or remove a session's tags",
		details: `--tag then filters any command over many sessions. The picker's bookmark is the tag "bookmark".
Tags are kept in clew's own data folder.`,
		examples: []string{
			"clew tag e27c2609f5be6d billing", "clew tag e27c2609f5be6d billing --remove",
			"clew sessions --all --tag billing",
		},
		define: func(f *flagSet) app.Request {
			r := new(app.Tag)
			f.optionalArgument(&r.Session)
			f.rest = &r.Tags
			f.BoolVar(&r.Remove, "remove", false, "remove the tags, or all of them if none is named")
			f.project(&r.Project)
			return r
		},
	}
}
