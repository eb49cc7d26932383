package cli

import (
	"context"

	"clew/cmd/clew/app"
	"clew/search"
)

func searchCommand() command {
	return command{
		name: "search", args: "QUERY",
		summary: "Find what was said or run, as grep would, or rank sessions by words or meaning",
		details: `QUERY is a literal, in any case, and several words are one phrase. It is looked for in messages and in
the shell commands that were run, unless --in says otherwise. Each hit is a line, ADDRESS DATE PROJECT
LABEL: snippet, and "clew read ADDRESS" prints its event. The newest session comes first.

With --rank the query is words in any order, "quoted phrases" and prefixes*, and the best sessions
come first. With --meaning it is a question, and each session shows its best passage, with *matching*
and ~similar~ words marked; "clew model install" fetches the table that knows which are similar.`,
		examples: []string{
			`clew search "retry budget" --all`, `clew search --regex 'timeout|deadline' --in all --since 7d`,
			"clew search ENOENT --errors --session e27c2609f5be6d", "clew search --rank --all retry budget tenant",
			`clew search --meaning --all "why do we count in tenths"`,
		},
		secrets: redactFlag,
		define:  defineSearch,
	}
}

func defineSearch(f *flagSet) app.Request {
	r := new(app.Search)
	f.rest = &r.Words
	f.BoolVarP(&r.Regex, "regex", "R", false, "QUERY is a regular expression (RE2)")
	f.BoolVarP(&r.CaseSensitive, "case-sensitive", "C", false, "tell upper from lower case")
	f.someOf(&r.In, "in", "the `PARTS` to search", search.FieldNames)
	f.BoolVarP(&r.Subagents, "subagents", "s", false, "search subagents' threads too")
	f.value(&r.Session, "session", "", "search only this `SESSION`, or with HEX@SUBAGENT that thread")
	f.BoolVar(&r.Self, "self", false, "include the calling session's current turn")
	f.deleted()
	f.filters(&r.Filters)
	f.events(&r.Events)
	f.nonNegative(&r.Context, "context", "c", "also the `N` messages on each side of a hit")
	f.positive(&r.MaxCount, "max-count", "m", "at most `N` hits in each session")
	f.positive(&r.Limit, "limit", "n", "at most `N` hits in all, or sessions with --count, --ids and --rank")
	f.value(&r.After, "after", "", "continue after the hit at `ADDRESS`")
	f.cursor = []string{"limit", "after"}
	f.budget(&r.Budget)
	f.BoolVar(&r.Count, "count", false, "print HEX:COUNT for each session with hits")
	f.BoolVarP(&r.IDs, "ids", "l", false, "print only the Hex ID of each session with hits")
	f.toggle(&r.Heading, "heading", "", "group hits by session (the default on a terminal)")
	f.oneOf(&f.common.color, "color", "", "`WHEN` to colour matches", []string{"auto", "always", "never"})
	f.BoolVar(&r.Rank, "rank", false, "rank sessions by how well a turn fits the words, and print the best 10")
	f.BoolVar(&r.Meaning, "meaning", false, "as --rank, for a question in your own words: similar words count too")
	f.value(&r.HalfLife, "half-life", "", "in a ranking: the `SPAN` that halves the bonus for recency (30d; 0: no bonus)")
	f.BoolVar(&r.Scores, "scores", false, "in a ranking: show the parts of each score")
	f.action = func(ctx context.Context, c *invocation) error {
		printer := c.app.Printer
		printer.Color = f.common.color == "always" || printer.Color && f.common.color != "never"
		return c.app.Do(ctx, r)
	}
	return r
}
