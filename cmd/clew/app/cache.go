package app

import (
	"context"
	"fmt"
	"strconv"

	"clew/format"
	"clew/reader/ownfile"
	"clew/search"
	"clew/search/cache"
)

// Cache builds, checks or deletes the cache.
type Cache struct {
	Action string // build, clear, or by default status
}

// Run implements Request.
func (r Cache) Run(ctx context.Context, a *App) error {
	c, bar, err := a.cache()
	if err != nil {
		return err
	}
	switch r.Action {
	case "", "status":
	case "build":
		err := c.Build(ctx)
		bar.Clear()
		if err != nil {
			return fmt.Errorf("cannot build the cache: %w. All commands work without it, and XDG_CACHE_HOME moves it", err)
		}
	case "clear":
		size, err := c.Clear(ctx)
		if err != nil {
			return fmt.Errorf("cannot delete the cache: %w", err)
		}
		a.show(format.CacheCleared{Path: c.Path, Freed: size})
		return nil
	default:
		guess := DidYouMean(r.Action, []string{"build", "status", "clear"})
		return Usagef("Unknown action %q.%s The actions are build, status and clear.", r.Action, guess)
	}
	status, err := c.Status(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the cache: %w", err)
	}
	a.show(format.CacheStatus{Path: c.Path, Status: status})
	return nil
}

// cache returns the user's cache, and the bar that shows its build.
func (a *App) cache() (*cache.Cache, *format.Progress, error) {
	path, err := ownfile.In(a.Env.CacheHome(), "trigrams")
	bar := a.progress("Building the cache")
	// These are no warnings of the JSON output, which is the same without the cache.
	warn := func(err error) {
		bar.Clear()
		a.Note("Warning: %s: %v.", path, err)
	}
	return &cache.Cache{Path: path, Catalog: a.Catalog, Progress: bar.Update, Warn: warn}, bar, err
}

// usesCache reports whether the request, the environment or the settings ask for it, in that order.
func (a *App) usesCache() bool {
	byDefault, err := strconv.ParseBool(a.Env.Vars("CLEW_CACHE"))
	if err != nil {
		byDefault = a.settings.Cache
	}
	return a.Cache.Or(byDefault) && !a.Deleted // the cache knows nothing of deleted sessions
}

// useCache lets the catalog open threads from the cache, if that is to be used. done is called once
// the results have been shown.
func (a *App) useCache(ctx context.Context) (done func()) {
	if !a.usesCache() {
		return func() {}
	}
	c, bar, err := a.cache()
	if err != nil {
		return func() {} // there is no home to keep it in
	}
	index := c.Use()
	a.Catalog.Cache = index
	return func() {
		_ = a.Flush() // the last flush reports a failure
		index.Close(ctx)
		bar.Clear()
	}
}

// OpenCache returns what a search takes its candidates from: the cache if it is to be used, and
// else the stores. done is called once the results have been shown.
func (a *App) OpenCache(ctx context.Context) (_ search.CandidateSource, done func()) {
	if !a.usesCache() {
		return search.RawSource{}, func() {}
	}
	c, bar, err := a.cache()
	if err != nil {
		a.Note("Warning: the cache was not used: %v.", err)
		return search.RawSource{}, func() {}
	}
	source := c.Open(ctx)
	bar.Clear()
	return source, func() {
		_ = a.Flush() // the last flush reports a failure
		source.Close(ctx)
		bar.Clear()
	}
}

// forgetHidden deletes the cache, which may hold the trigrams of what has just been hidden.
func (a *App) forgetHidden(ctx context.Context) {
	c, _, err := a.cache()
	if err != nil {
		return
	}
	size, err := c.Clear(ctx)
	if err != nil {
		a.Note("Warning: cannot delete the cache, which may hold traces of it: %v.", err)
	} else if size > 0 {
		a.Note("Deleted the cache. The next search that uses it builds it without what is hidden.")
	}
}
