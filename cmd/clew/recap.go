package main

import (
	"context"
	"fmt"

	"clew/format"
	"clew/outline/budget"
	"clew/reader"
)

func recapCommand() command {
	return command{
		name: "recap", args: "[SESSION]", maxArgs: 1,
		summary: "Print a brief to carry on from, with refs",
		details: `The brief holds the user's words, the first calls, the latest summary's ref, the latest plan, the files
changed, the commands that failed, background work and the last steps and replies, and ends with the
commands that fetch more. It is at most 8000 tokens unless --tokens says otherwise. Each section has a
least share, no item takes over a quarter, and what is left out is named by its refs.

` + sessionHelp,
		examples: []string{"clew recap", "clew recap e27c2609f5be6d --tokens 2000", "clew recap --max-chars 9000 --format json"},
		formats:  []format.Format{format.Text, format.Markdown, format.JSON, format.NDJSON},
		secrets:  masksUnlessReveal,
		define: func(f *flagSet) action {
			var flags briefFlags
			flags.define(f)
			return func(ctx context.Context, a *app, args []string) error {
				named, err := flags.target.resolve(ctx, a, args)
				if err != nil {
					return err
				}
				brief, err := a.openBrief(ctx, named, flags.bound())
				if err != nil {
					return err
				}
				defer brief.Thread.Close()
				return a.out.Recap(brief)
			}
		},
	}
}

// briefFlags are those that recap and handoff share.
type briefFlags struct {
	target targetFlags
	budget budgetFlag
	chars  int
}

const leastChars = 500

func (b *briefFlags) define(f *flagSet) {
	b.budget.define(f)
	f.parsed("max-chars", "", "print at most `N` characters", func(text string) error {
		return parseCount(&b.chars, text, leastChars, fmt.Sprintf("must be an integer of at least %d", leastChars))
	})
	b.target.defineWithSubagent(f)
}

func (b *briefFlags) bound() format.Bound {
	if !b.budget.given {
		return format.Bound{Tokens: budget.Default, Chars: b.chars}
	}
	return format.Bound{Tokens: b.budget.tokens, Chars: b.chars}
}

// openBrief opens a thread for its recap. The caller closes the brief's Thread.
func (a *app) openBrief(ctx context.Context, named target, bound format.Bound) (*format.Brief, error) {
	c, err := a.open(ctx, named, reader.Options{})
	if err != nil {
		return nil, err
	}
	brief := &format.Brief{Session: c.Session, Subagent: c.Subagent, Thread: c.Thread, Address: a.addressOf(ctx, c, 0), Bound: bound}
	for _, root := range a.catalog.Roots {
		brief.Flags = append(brief.Flags, "--root", root)
	}
	return brief, nil
}
