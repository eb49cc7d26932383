package app

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"clew/format"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
)

// Search finds events by their text, or ranks sessions by their words or their meaning.
type Search struct {
	Words []string
	search.Syntax
	In []string // of search.FieldNames
	Filters
	Events
	Session   Optional // in place of the filters
	Subagents bool
	Self      bool // include the calling session's current turn

	Context, MaxCount, Limit int
	After                    HitAddress
	Budget                   Budget

	Count, IDs bool   // only each session's number of hits, or only its id
	Heading    Switch // on by default on a terminal

	Rank, Meaning, Scores bool
	HalfLife              Span
}

// A HitAddress is where a search continues.
type HitAddress struct{ thread.Address }

// Set implements Value.
func (h *HitAddress) Set(text string) error {
	h.Address = thread.ParseAddress(strings.TrimSpace(text))
	if !thread.IsHexID(h.Session) || h.Ref == 0 {
		return errors.New("must be the address of a hit, such as e27c2609f5be6d#12")
	}
	h.Session = strings.ToLower(h.Session)
	return nil
}

// Run implements Request.
func (r Search) Run(ctx context.Context, a *App) error {
	if err := r.check(); err != nil {
		return err
	}
	query, err := search.Compile(r.queryText(), r.Syntax)
	if err != nil {
		return Usagef("Cannot use the query: %v. Without --regex it is taken as it stands.", err)
	}
	scope, err := r.scope(ctx, a)
	if err != nil {
		return err
	}
	candidates, closeCache := a.OpenCache(ctx)
	defer closeCache()
	scope.Candidates = candidates
	if index, ok := candidates.(catalog.Cache); ok {
		a.Catalog.Cache = index // it may have just been built
	}
	run := &searchRun{Search: r, app: a, query: query, scope: scope}
	hits := run.literalHits(ctx)
	if r.ranks() {
		run.Limit = cmp.Or(r.Limit, search.DefaultRankLimit)
		hits = run.rankedHits(ctx)
	}
	if r.Meaning {
		hits = run.hitsByMeaning(ctx)
	}
	result := format.Search{
		Asked: format.AskedJSON{
			Query: query.Text, Role: cmp.Or(r.Role, "both"), Context: r.Context,
			Regex: r.Regex, CaseSensitive: r.CaseSensitive,
		},
		Hits: hits, Layout: r.layout(a), Scores: r.Scores,
		Warn: run.warnOfHit, Next: run.next, Whole: run.readWhole,
	}
	if err := a.showPage(&result, r.Budget); err != nil {
		return err
	}
	run.noteMeaning()
	if run.ownTurn > 0 {
		a.Note("Left out %s in this session's current turn; --self includes it.", thread.Plural(run.ownTurn, "hit"))
	}
	if run.firstSession == nil {
		return run.noMatch(ctx)
	}
	return nil
}

func (r Search) ranks() bool { return r.Rank || r.Meaning }

func (r Search) check() error {
	ranking := "rank"
	if r.Meaning {
		ranking = "meaning"
	}
	typed := strings.Join(r.Words, "")
	switch {
	case typed == "" || r.ranks() && strings.TrimSpace(typed) == "":
		return Usagef("Search query cannot be empty.")
	case !r.ranks() && (r.Scores || r.HalfLife.text != ""):
		return Usagef("--scores and --half-life need --rank or --meaning.")
	}
	return cmp.Or(
		exclusive(r.Rank && r.Meaning, "rank", "meaning"),
		exclusive(r.Count && r.IDs, "count", "ids"),
		exclusive(r.ranks() && r.Regex, ranking, "regex"),
		exclusive(r.ranks() && r.CaseSensitive, ranking, "case-sensitive"),
		exclusive(r.ranks() && r.Context > 0, ranking, "context"),
		exclusive(r.ranks() && r.MaxCount > 0, ranking, "max-count"),
		exclusive(r.ranks() && r.Count, ranking, "count"),
	)
}

// queryText joins the words into one phrase. For ranking they stay apart, and a phrase among them
// gets back the quotes that the shell has taken off.
func (r Search) queryText() string {
	words := make([]string, len(r.Words))
	for i, word := range r.Words {
		if r.ranks() && len(r.Words) > 1 && strings.Contains(word, " ") && !strings.Contains(word, `"`) {
			word = `"` + word + `"`
		}
		words[i] = word
	}
	return strings.Join(words, " ")
}

func (r Search) scope(ctx context.Context, a *App) (scope search.Scope, err error) {
	scope = search.Scope{Selection: r.selection(false), Subagents: r.Subagents, Unsearched: a.warnAside}
	for _, name := range r.In {
		scope.In |= search.FieldsNamed(name)
	}
	if !r.Self {
		scope.Caller = a.callingSession(ctx)
	}
	if !r.Session.Given {
		scope.Filter, err = a.Filter(ctx, r.Filters)
		return scope, err
	}
	named, err := a.resolve(ctx, Target{Session: r.Session.Text, Project: r.Project})
	if err != nil {
		return scope, err
	}
	a.warnings.drop(func(w thread.Warning) bool { return isOfAnother(ctx, a, w, named.owner) })
	scope.Session = named.owner
	if named.subagent != nil {
		scope.Subagent = named.subagent.ID
	}
	return scope, nil
}

func (r Search) layout(a *App) format.HitLayout {
	switch {
	case r.Count:
		return format.HitCounts
	case r.IDs:
		return format.HitSessions
	case r.Heading.Or(a.OutIsTerminal):
		return format.HitsByHeading
	}
	return format.HitLines
}
