package main

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"clew/format"
	"clew/search"
	"clew/thread"
)

func searchCommand() command {
	return command{
		name: "search", args: "QUERY", maxArgs: anyNumber,
		summary: "Find what was said or run, as grep would, or rank sessions by their words",
		details: `QUERY is a literal, in any case. It is looked for in messages and in the shell commands that were
run, unless --in says otherwise. Each hit is a line, ADDRESS DATE PROJECT LABEL: snippet, and
"clew read ADDRESS" prints its event. The newest session comes first.

With --rank the query is words in any order, "quoted phrases" and prefixes*, and the best sessions
come first.`,
		examples: []string{
			`clew search "retry budget" --all`, `clew search --regex 'timeout|deadline' --in all --since 7d`,
			"clew search ENOENT --errors --session e27c2609f5be6d", "clew search --rank --all retry budget tenant",
		},
		secrets: masksWithRedact,
		define: func(f *flagSet) action {
			var flags searchFlags
			flags.define(f)
			return flags.run
		},
	}
}

type searchFlags struct {
	options  search.Options
	syntax   search.Syntax
	filters  filterFlags
	budget   budgetFlag
	cache    cacheFlag
	session  string
	color    string
	halfLife time.Duration

	self, count, ids, heading, rank, scores bool
}

func (s *searchFlags) define(f *flagSet) {
	o := &s.options
	f.BoolVarP(&s.syntax.Regex, "regex", "R", false, "QUERY is a regular expression (RE2)")
	f.BoolVarP(&s.syntax.CaseSensitive, "case-sensitive", "C", false, "tell upper from lower case")
	f.someOf("in", "", "the `PARTS` to search", search.FieldNames, func(name string) { o.In |= search.FieldsNamed(name) })
	f.BoolVarP(&o.Subagents, "subagents", "s", false, "search subagents' threads too")
	f.StringVar(&s.session, "session", "", "search only this `SESSION`, or with HEX@SUBAGENT that thread")
	f.BoolVar(&s.self, "self", false, "include the calling session's current turn")
	defineDeleted(f)
	s.filters.define(f)
	defineSelection(f, &o.Selection)
	f.nonNegative(&o.Context, "context", "c", "also the `N` messages on each side of a hit")
	f.positive(&o.MaxCount, "max-count", "m", "at most `N` hits in each session")
	f.positive(&o.Limit, "limit", "n", "at most `N` hits in all, or sessions with --count, --ids and --rank")
	f.parsed("after", "", "continue after the hit at `ADDRESS`", func(text string) error {
		if o.After = thread.ParseAddress(strings.TrimSpace(text)); !thread.IsHexID(o.After.Session) || o.After.Ref == 0 {
			return errors.New("must be the address of a hit, such as e27c2609f5be6d#12")
		}
		o.After.Session = strings.ToLower(o.After.Session)
		return nil
	})
	s.budget.define(f)
	s.cache.define(f)
	f.BoolVar(&s.count, "count", false, "print HEX:COUNT for each session with hits")
	f.BoolVarP(&s.ids, "ids", "l", false, "print only the Hex ID of each session with hits")
	f.BoolVar(&s.heading, "heading", false, "group hits by session (the default on a terminal)")
	choice(f, &s.color, "color", "", "`WHEN` to colour matches", "auto", "always", "never")
	f.BoolVar(&s.rank, "rank", false, "rank sessions by how well a turn fits the words, and print the best 10")
	f.parsed("half-life", "", "with --rank: the `SPAN` that halves the bonus for recency (30d; 0: no bonus)", func(text string) error {
		span, ok := parseSpan(text)
		if s.halfLife = cmp.Or(span, -1); !ok {
			return errors.New("must be a span such as 12h, 30d or 8w, or 0")
		}
		return nil
	})
	f.BoolVar(&s.scores, "scores", false, "with --rank: show the parts of each score")
}

func (s *searchFlags) check(f *flagSet, args []string) error {
	err := f.exclusive("count", "ids")
	if s.rank {
		for _, other := range []string{"regex", "case-sensitive", "context", "max-count", "count"} {
			err = cmp.Or(err, f.exclusive("rank", other))
		}
	}
	switch {
	case strings.Join(args, "") == "" || s.rank && strings.TrimSpace(strings.Join(args, "")) == "":
		return usagef("Search query cannot be empty.")
	case !s.rank && len(args) > 1:
		return usagef("Too many positional arguments: %q. Quote a phrase to make it one, or use --rank for words in any order.", args[1])
	case !s.rank && (s.scores || s.halfLife != 0):
		return usagef("--scores and --half-life need --rank.")
	}
	return err
}

func (s *searchFlags) run(ctx context.Context, a *app, args []string) error {
	if err := s.check(a.flags, args); err != nil {
		return err
	}
	text := queryText(args)
	query, err := search.Compile(text, s.syntax)
	if err != nil {
		return usagef("Cannot use the query: %v. Without --regex it is taken as it stands.", err)
	}
	if err := s.resolveScope(ctx, a); err != nil {
		return err
	}
	defer s.cache.use(ctx, a, &s.options.Scope)()
	run := &searchRun{searchFlags: s, app: a, args: args}
	hits := run.literalHits(ctx, query)
	if s.rank {
		s.options.Limit = cmp.Or(s.options.Limit, search.DefaultRankLimit)
		hits = run.rankedHits(ctx, text)
	}
	a.out.Color = s.color == "always" || a.out.Color && s.color != "never"
	found, next, err := a.out.Search(&format.Search{
		Asked: format.AskedJSON{
			Query: text, Role: cmp.Or(s.options.Selection.Role.String(), "both"), Context: s.options.Context,
			Regex: s.syntax.Regex, CaseSensitive: s.syntax.CaseSensitive,
		},
		Hits: hits, Layout: s.layout(a), Scores: s.scores, Budget: s.budget.resolve(a),
		Warn: a.warnAll, Next: run.next, Whole: func(address string) string { return run.read(address) },
	})
	if err != nil {
		return err
	}
	s.budget.noteCut(a, next)
	if run.ownTurn > 0 {
		a.note("Left out %s in this session's current turn; --self includes it.", thread.Plural(run.ownTurn, "hit"))
	}
	if !found {
		return s.nothingFound(ctx, a, text)
	}
	return nil
}

// queryText joins the arguments. The shell has taken the quotes off a phrase among several.
func queryText(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; len(args) > 1 && strings.Contains(arg, " ") && !strings.Contains(arg, `"`) {
			words[i] = `"` + arg + `"`
		}
	}
	return strings.Join(words, " ")
}

func (s *searchFlags) resolveScope(ctx context.Context, a *app) (err error) {
	scope := &s.options.Scope
	scope.Unsearched = a.warnAside
	if !s.self {
		scope.Caller = a.catalog.Calling(ctx)
	}
	if !a.flags.Changed("session") {
		scope.Filter, err = s.filters.resolve(ctx, a)
		return err
	}
	named, err := (&targetFlags{project: s.filters.project}).resolve(ctx, a, []string{s.session})
	if scope.Session = named.found; named.subagent != nil {
		scope.Subagent = named.subagent.ID
	}
	return err
}

func (s *searchFlags) layout(a *app) format.HitLayout {
	switch {
	case s.count:
		return format.HitCounts
	case s.ids:
		return format.HitSessions
	case s.heading || isTerminal(a.stdout) && !a.flags.Changed("heading") && !a.flags.Changed("no-heading"):
		return format.HitsByHeading
	}
	return format.HitLines
}

// nothingFound names the flags that would widen a search without hits.
func (s *searchFlags) nothingFound(ctx context.Context, a *app, text string) error {
	o := &s.options
	if o.Session == nil && len(a.catalog.All(ctx)) == 0 {
		return a.nothingFound(ctx, o.Filter)
	}
	given := func(names ...string) bool { return len(a.flags.repeat(names...)) < len(a.flags.repeat()) }
	var tries []string
	for _, try := range []struct {
		applies bool
		text    string
	}{
		{o.Filter.Project != "" || len(o.Filter.Trees) > 0, "--all (every project)"},
		{o.Session != nil, "--all in place of --session"},
		{o.Fields()&search.AllFields != search.AllFields, "--in all (tool output, thinking and summaries too)"},
		{!o.Subagents && o.Subagent == "", "--subagents"},
		{!o.Selection.Abandoned, "--abandoned (rewound turns)"},
		{o.Session == nil && !a.catalog.Deleted && a.catalog.HasDeleted(ctx), "--deleted (prompts of deleted sessions)"},
		{!s.rank && !s.syntax.Regex && (strings.ContainsAny(text, `|^`) || strings.Contains(text, ".*")), "--regex"},
		{!s.rank && !s.syntax.Regex && len(strings.Fields(text)) > 1, "--rank (the words in any order)"},
		{s.syntax.CaseSensitive, "without --case-sensitive"},
		{given("since", "until", "branch", "model", "mode", "tag", "file", "min-messages", "source", "role", "kind", "tool", "errors"), "fewer filters"},
	} {
		if try.applies {
			tries = append(tries, try.text)
		}
	}
	if len(tries) == 0 {
		tries = []string{"a shorter query"}
	}
	a.note("No match. Try %s.", strings.Join(tries, ", "))
	return errNothing
}
