package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"clew/format"
	"clew/reader/catalog"
	"clew/thread"
)

// Sessions lists sessions, newest first, or those whose title matches some words.
type Sessions struct {
	Words []string
	Filters
	Limit int
	Order string // of SessionOrders
}

// SessionOrders are the words of Sessions.Order, the default first.
var SessionOrders = []string{"activity", "start", "size", "title"}

// Run implements Request.
func (r Sessions) Run(ctx context.Context, a *App) error {
	filter, err := a.Filter(ctx, r.Filters)
	if err != nil {
		return err
	}
	words := strings.TrimSpace(strings.Join(r.Words, " "))
	inOrder := words == "" && cmp.Or(r.Order, "activity") == "activity"
	var sessions []*catalog.Session
	described := map[*catalog.Session]*thread.Session{}
	for session, description := range a.Catalog.Sessions(ctx, filter) {
		sessions = append(sessions, session)
		described[session] = description
		if inOrder && len(sessions) == r.Limit {
			break
		}
	}
	order := catalog.SessionOrder(r.Order)
	if order != nil {
		slices.SortStableFunc(sessions, func(a, b *catalog.Session) int { return order(described[a], described[b]) })
	}
	if words != "" {
		sessions = catalog.MatchTitles(ctx, sessions, words, order != nil)
	}
	result := format.Sessions{AcrossProjects: filter.Project == ""}
	for _, session := range atMost(sessions, r.Limit) {
		result.Sessions = append(result.Sessions, a.printable(ctx, session, described[session]))
	}
	if a.OutIsTerminal {
		a.warnOfExpiry(ctx)
	}
	a.show(result)
	switch {
	case len(sessions) > 0:
		return nil
	case len(described) == 0:
		return a.noSession(ctx, filter)
	}
	a.Note("No title matches %q. `clew search` looks inside sessions.", words)
	if filter.Project != "" {
		a.Note("--all covers every project.")
	}
	return errNothing
}
