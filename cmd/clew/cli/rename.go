package cli

import "clew/cmd/clew/app"

func renameCommand() command {
	return command{
		name: "rename", args: "SESSION TITLE",
		summary:  "Give a session another title in clew",
		details:  "The title is kept in clew's own data folder; the agent still shows its own. An empty TITLE restores that one.",
		examples: []string{`clew rename e27c2609f5be6d "Cart total bug"`},
		define: func(f *flagSet) app.Request {
			r := new(app.Rename)
			f.session(&r.Target)
			f.optionalArgument(&r.Title)
			return r
		},
	}
}
