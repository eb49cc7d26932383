package app

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"clew/search"
)

// looksLikeAnError matches the words in which programs report a failure, and codes such as ENOENT or TS2345.
var looksLikeAnError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bE[A-Z]{4,}\b|\b[A-Z]{1,3}\d{3,4}\b|` +
		`(?i)error|\berr\b|exception|fail|fatal|panic|\bfault\b|segfault|traceback|` +
		`assert|abort|denied|refused|invalid|illegal|missing|unable|undefined|undeclared|unexpected|unknown|unresolved|` +
		`cannot|can't|could ?n[o']t|not (found|defined|permitted|a )|no such|no module|timed? ?out|exceeded|out of|exit (code|status)`)
})

// noMatch names the options that would widen a search without hits.
func (r *searchRun) noMatch(ctx context.Context) error {
	a, scope, text := r.app, &r.scope, r.query.Text
	if scope.Session == nil && !a.hasSessions(ctx) {
		return a.noSession(ctx, scope.Filter)
	}
	var tries []string
	try := func(applies bool, advice string) {
		if applies {
			tries = append(tries, advice)
		}
	}
	literal := !r.ranks() && !r.Regex
	try(scope.Filter.Project != "" || len(scope.Filter.Trees) > 0, "--all (every project)")
	try(scope.Session != nil, "--all in place of --session")
	isError := looksLikeAnError().MatchString(text)
	try(isError && scope.Fields()&search.Tools == 0, "--errors (the output of failed calls)")
	try(scope.Fields()&search.AllFields != search.AllFields, "--in all (tool output, thinking and summaries too)")
	try(!r.Subagents && scope.Subagent == "", "--subagents")
	try(r.Abandoned != On, "--abandoned (rewound turns)")
	try(scope.Session == nil && !a.Deleted && a.Offers("deleted") && a.Catalog.HasDeleted(ctx),
		"--deleted (prompts of deleted sessions)")
	try(literal && (strings.ContainsAny(text, `|^`) || strings.Contains(text, ".*")), "--regex")
	try(literal && len(strings.Fields(text)) > 1, "--rank (the words in any order)")
	try(!r.Meaning && !r.Regex && len(strings.Fields(text)) > 1, "--meaning (similar words too)")
	try(r.CaseSensitive, "without --case-sensitive")
	try(r.Filters.narrow() || r.Events.narrow() || len(a.Sources) > 0, "fewer filters")
	try(len(tries) == 0, "a shorter query")
	a.Note("No match. Try %s.", strings.Join(tries, ", "))
	if isError && !r.Regex {
		a.Note("`%s` looks for this failure in every project, and for what fixed it.", a.Suggestion(Fix{Words: r.Words}))
	}
	return errNothing
}
