package app

import (
	"context"
	"strings"

	"clew/search"
)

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
	literal := !r.Rank && !r.Regex
	try(scope.Filter.Project != "" || len(scope.Filter.Trees) > 0, "--all (every project)")
	try(scope.Session != nil, "--all in place of --session")
	try(scope.Fields()&search.AllFields != search.AllFields, "--in all (tool output, thinking and summaries too)")
	try(!r.Subagents && scope.Subagent == "", "--subagents")
	try(r.Abandoned != On, "--abandoned (rewound turns)")
	try(scope.Session == nil && !a.Deleted && a.Offers("deleted") && a.Catalog.HasDeleted(ctx),
		"--deleted (prompts of deleted sessions)")
	try(literal && (strings.ContainsAny(text, `|^`) || strings.Contains(text, ".*")), "--regex")
	try(literal && len(strings.Fields(text)) > 1, "--rank (the words in any order)")
	try(r.CaseSensitive, "without --case-sensitive")
	try(r.Filters.narrow() || r.Events.narrow() || len(a.Sources) > 0, "fewer filters")
	try(len(tries) == 0, "a shorter query")
	return a.nothing("No match. Try %s.", strings.Join(tries, ", "))
}
