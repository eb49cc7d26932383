package cli

import (
	"clew/cmd/clew/app"
	"clew/format"
)

func recapCommand() command {
	return command{
		name: "recap", args: "[SESSION]",
		summary: "Print a brief to carry on from, with refs",
		details: `It opens with Now: the latest request, the checks, what is running, the last commit and what stopped
the work. Below come the user's words, the task's text, the latest summary and plan, files, failures,
the last steps and replies, and the commands that fetch more. It is at most 8000 tokens unless --tokens
says otherwise, and what is left out is named by its refs.

` + sessionHelp,
		examples: []string{"clew recap", "clew recap e27c2609f5be6d --tokens 2000", "clew recap --max-chars 9000 --format json"},
		formats:  []format.Format{format.Text, format.Markdown, format.JSON, format.NDJSON},
		secrets:  revealFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Recap)
			f.recap(r)
			return r
		},
	}
}

// recap adds the flags that recap and handoff share.
func (f *flagSet) recap(r *app.Recap) {
	f.budget(&r.Budget)
	f.value(app.Count{N: &r.MaxChars, Least: app.LeastChars}, "max-chars", "", "print at most `N` characters")
	f.thread(&r.Target)
}
