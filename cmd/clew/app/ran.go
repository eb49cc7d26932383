package app

import (
	"cmp"
	"context"
	"strings"

	"clew/format"
	"clew/outline"
	"clew/outline/outcome"
	"clew/outline/recall"
	"clew/reader/catalog"
	"clew/search"
)

// Ran lists a thread's commands with their outcomes or, with Like, the ways in which many sessions ran one.
type Ran struct {
	Session  string
	Subagent string
	Filters
	// With any of these, only the calls that one of them picks.
	Failed, Open, Checks bool
	outline.Window       // with Like, After counts the commands that earlier pages have shown
	Like                 Optional
	Limit                int
	Budget               Budget
}

// showListing prints the items of a listing that follow the first few. rest makes the request for a later page.
func showListing[T any](ctx context.Context, a *App, l format.Listing[T], after int, b Budget, rest func(after int) Request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	l.Items = l.Items[min(after, len(l.Items)):]
	l.Next = func(n int) string { return a.Continuation(rest(after + n)) }
	return a.showPage(l, b)
}

func (a *App) recallScope(filter catalog.Filter) recall.Scope {
	return recall.Scope{Catalog: a.Catalog, Filter: filter, Screen: search.Screen, Warn: a.warn}
}

const defaultUsages = 10

// Run implements Request.
func (r Ran) Run(ctx context.Context, a *App) error {
	if r.Like.Given {
		return r.like(ctx, a)
	}
	if r.selectMany() || r.Limit > 0 {
		return Usagef("Session filters and --limit go with --like. Without it, one session is listed.")
	}
	if err := exclusive(r.First > 0 && r.Last > 0, "first", "last"); err != nil {
		return err
	}
	named, err := a.resolve(ctx, Target{Session: r.Session, Project: r.Project, Subagent: r.Subagent})
	if err != nil {
		return err
	}
	t, err := a.open(ctx, named)
	if err != nil {
		return err
	}
	defer t.Close()
	report, err := outcome.Of(t.Thread, outcome.Options{})
	if err != nil {
		return err
	}
	var refs []int
	for i := range report.Calls {
		if call := &report.Calls[i]; r.picks(call) && (named.ref == 0 || call.Ref == cmp.Or(report.PartOf(named.ref), named.ref)) {
			refs = append(refs, call.Ref)
		}
	}
	page := format.ThreadPage{Session: t.Session, Subagent: t.Subagent, Page: r.Page(refs)}
	page.NextPage = func(window outline.Window) string {
		next := r
		next.Session, next.Subagent, next.Window = a.addressOf(ctx, t), "", window
		return a.Continuation(next)
	}
	if err := a.showPage(format.Ran{ThreadPage: page, Report: report}, r.Budget); err != nil || len(page.Page.Refs) > 0 {
		return err
	}
	if len(report.Calls) == 0 {
		return a.nothing("The thread ran no command.")
	}
	return a.nothing("No command matches, of the %d that the thread ran.", len(report.Calls))
}

func (r Ran) picks(call *outcome.Call) bool {
	return !r.Failed && !r.Open && !r.Checks ||
		r.Failed && call.Status == outcome.Failed ||
		r.Open && (call.Open() || call.Status == outcome.Running) ||
		r.Checks && len(call.Checks) > 0
}

func (r Ran) like(ctx context.Context, a *App) error {
	words := strings.Fields(r.Like.Text)
	switch {
	case len(words) == 0:
		return Usagef("--like needs a word of the command.")
	case r.Session != "" || r.Subagent != "":
		return Usagef("--like looks in many sessions, and takes no SESSION. Quote several words to make them one.")
	case r.Failed || r.Open || r.Checks || r.Window != outline.Window{After: r.After}:
		return Usagef("--like takes only the session filters and --limit.")
	}
	filter, err := a.Filter(ctx, r.Filters)
	if err != nil {
		return err
	}
	all := recall.Like(ctx, a.recallScope(filter), words)
	usages := atMost(all, cmp.Or(r.Limit, defaultUsages))
	for i := range usages {
		usages[i].Session = a.printable(ctx, usages[i].Owner, usages[i].Session)
	}
	rest := func(after int) Request {
		next := r
		next.After = after
		return next
	}
	err = showListing(ctx, a, format.Usages(usages), r.After, r.Budget, rest)
	switch {
	case err != nil:
		return err
	case len(all) > len(usages):
		a.Note("%d more were run; --limit shows them.", len(all)-len(usages))
	case len(all) > 0:
	case !a.hasSessions(ctx):
		return a.noSession(ctx, filter)
	case filter.Project != "":
		return a.nothing("No command in %s holds those words. --all covers every project.", format.Line(filter.Project))
	default:
		return a.nothing("No command holds those words.")
	}
	return nil
}
