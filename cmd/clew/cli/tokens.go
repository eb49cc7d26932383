package cli

import (
	"context"

	"clew/cmd/clew/app"
)

func tokensCommand() command {
	return command{
		name: "tokens", args: "[FILE]", storeless: true,
		summary: "Estimate the tokens of a file or of standard input",
		details: `The estimate is offline and fitted to recent Claude models; --tokens adds a quarter to it as a margin.
--exact sends the text to Anthropic's counting API (ANTHROPIC_BASE_URL), with the key in
CLEW_ANTHROPIC_API_KEY, AGSES_ANTHROPIC_API_KEY or ANTHROPIC_API_KEY.`,
		examples: []string{"clew tokens README.md", "clew recap | clew tokens --exact --model sonnet"},
		define: func(f *flagSet) app.Request {
			r := new(app.Tokens)
			f.argument(&r.Path)
			f.BoolVar(&r.Exact, "exact", false, "ask Anthropic's API: the text leaves this machine")
			f.StringVarP(&r.Model, "model", "m", "opus", "count for this `MODEL`: opus (the default), sonnet, haiku or an id")
			f.action = func(ctx context.Context, c *invocation) error {
				if f.NArg() == 0 || r.Path == "-" {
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
