package cli

import "clew/cmd/clew/app"

func modelCommand() command {
	return command{
		name: "model", args: "[install|status|remove] [DIR]",
		summary: "Install, check or remove the token table of search --meaning",
		details: `  install      download the table (4 MB) once, through HTTPS_PROXY if that is set, and check its hash
  install DIR  take it from a Model2Vec folder with a WordPiece tokenizer
  status       check the table that is installed (the default)
  remove       delete it

A failed install leaves the table that was there. Searching never uses the network.`,
		examples: []string{"clew model install", "clew model install ~/Downloads/potion-base-8M", "clew model status"},
		define: func(f *flagSet) app.Request {
			r := new(app.Model)
			f.argument(&r.Action)
			f.argument(&r.Folder)
			return r
		},
	}
}
