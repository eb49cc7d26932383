package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clew/cmd/clew/tokencount"
	"clew/outline/budget"
	"clew/thread"
)

// longestCounted bounds the text that tokens reads, so that an endless device ends in an error.
const longestCounted = 256 << 20

func tokensCommand() command {
	return command{
		name: "tokens", args: "[FILE]", maxArgs: 1, storeless: true,
		summary: "Estimate the tokens of a file or of standard input",
		details: `The estimate is offline and fitted to recent Claude models; --tokens adds a quarter to it as a margin.
--exact sends the text to Anthropic's counting API (ANTHROPIC_BASE_URL), with the key in
CLEW_ANTHROPIC_API_KEY, AGSES_ANTHROPIC_API_KEY or ANTHROPIC_API_KEY.`,
		examples: []string{"clew tokens README.md", "clew recap | clew tokens --exact --model sonnet"},
		define: func(f *flagSet) action {
			exact := f.Bool("exact", false, "ask Anthropic's API: the text leaves this machine")
			model := f.StringP("model", "m", "opus", "count for this `MODEL`: opus (the default), sonnet, haiku or an id")
			return func(ctx context.Context, a *app, args []string) error {
				text, err := a.readText(args)
				if err != nil {
					return err
				}
				count, id := 0, tokencount.ModelID(*model)
				if strings.TrimSpace(text) != "" {
					if count, err = a.countTokens(ctx, text, id, *exact); err != nil {
						return err
					}
				}
				if a.out.TokenCount(count, id, *exact); !*exact {
					a.note("This is an offline estimate, the same for every model. --exact asks Anthropic's API.")
				}
				return nil
			}
		},
	}
}

func (a *app) countTokens(ctx context.Context, text, model string, exact bool) (int, error) {
	if !exact {
		return budget.Estimate(text), nil
	}
	client, err := tokencount.FromEnv(a.getenv)
	if err != nil {
		return 0, err
	}
	return client.Count(ctx, model, text)
}

// readText returns the file that the first of args names, or standard input.
func (a *app) readText(args []string) (string, error) {
	input := a.stdin
	if len(args) > 0 && args[0] != "-" {
		file, err := os.Open(thread.Resolve(args[0], a.dir))
		if err != nil {
			return "", err
		}
		defer file.Close()
		input = file
	} else if isTerminal(input) {
		a.note("Reading standard input; end it with Ctrl-D.")
	}
	var text strings.Builder
	_, err := io.Copy(&text, transform.NewReader(io.LimitReader(input, longestCounted+1), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if text.Len() > longestCounted {
		err = fmt.Errorf("the text is over the limit of %d MiB; count it in parts", longestCounted>>20)
	}
	return text.String(), err
}
