package cli

import "clew/cmd/clew/app"

func hideCommand() command {
	return command{
		name: "hide", args: "[SESSION|DIR|GLOB]",
		summary: "Keep sessions out of everything that clew shows or stores",
		details: `A directory hides the sessions started in it and below it, later ones too. A glob does so for each
directory that it matches: one that does not begin with / or ~ matches at any depth. Nothing is
deleted from the agent's store.`,
		examples: []string{
			"clew hide ~/clients/acme", "clew hide '*secret*'", "clew hide e27c2609f5be6d --undo", "clew hide --list",
		},
		define: func(f *flagSet) app.Request {
			r := new(app.Hide)
			f.optionalArgument(&r.Name)
			f.BoolVar(&r.Undo, "undo", false, "show it again")
			f.BoolVar(&r.List, "list", false, "list what is hidden")
			return r
		},
	}
}
