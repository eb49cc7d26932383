package cli

import (
	"context"

	"clew/cmd/clew/app"
	"clew/format"
)

func exportCommand() command {
	return command{
		name: "export", args: "[SESSION]",
		summary: "Write a session as Markdown, one HTML page or JSON, or many as NDJSON",
		details: `A session comes with its subagents and its whole tool output. Markdown and HTML show what outline does;
JSON and NDJSON hold every event, thinking, extras and rewound turns too. With --all or another
session filter and no SESSION, it streams the events of all those sessions as NDJSON. With --first,
--last, --after or --before, only the subagents that those events name come along.

` + sessionHelp,
		examples: []string{"clew export e27c2609f5be6d --output cart.html", "clew export --all --since 30d > events.ndjson"},
		formats:  []format.Format{format.Markdown, format.HTML, format.JSON, format.NDJSON},
		secrets:  revealFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Export)
			f.optionalArgument(&r.Session)
			f.output(&r.Output, "write to this `FILE`, whose extension names the format unless --format does")
			f.BoolVar(&r.NoSubagents, "no-subagents", false, "")
			f.Lookup("no-subagents").Hidden = true
			f.opposite("subagents", "no-subagents", "include subagents' threads (--no-subagents leaves them out)")
			f.BoolVar(&r.Anonymize, "anonymize", false, "replace the home folder by /home/user, and the user's name by user")
			f.window(&r.Window)
			f.filters(&r.Filters)
			f.events(&r.Events)
			f.hiddenKinds(&r.Events)
			f.action = func(ctx context.Context, c *invocation) error {
				r.InferFormat = !f.Changed("format")
				return c.app.Do(ctx, r)
			}
			return r
		},
	}
}
