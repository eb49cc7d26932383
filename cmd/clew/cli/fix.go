package cli

import (
	"context"
	"slices"

	"clew/cmd/clew/app"
)

func fixCommand() command {
	return command{
		name: "fix", args: "TEXT|-",
		summary: "Find what fixed an error before",
		details: `Give the error, or with - a whole log on standard input, from which the line that tells why is taken.
It is looked for in every project, whatever its paths, numbers and colours: in commands that failed,
and in what the user pasted. Each time shows the edits and commands up to the run that passed, or
says that none did. Those that were fixed come first.`,
		examples: []string{`clew fix "No module named 'yaml'"`, "go test ./... 2>&1 | clew fix -"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Fix)
			f.rest = &r.Words
			f.positive(&r.Limit, "limit", "n", "print at most `N` failures (default 3)")
			f.nonNegative(&r.After, "after", "", "continue after the first `N` failures")
			f.cursor = []string{"after"}
			f.budget(&r.Budget)
			f.filters(&r.Filters)
			f.action = func(ctx context.Context, c *invocation) error {
				if slices.Equal(r.Words, []string{"-"}) {
					r.Input = c.Stdin
				}
				if isTerminal(r.Input) {
					c.app.Note("Reading standard input; end it with Ctrl-D.")
				}
				return c.app.Do(ctx, r)
			}
			return r
		},
	}
}
