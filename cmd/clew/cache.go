package main

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"clew/format"
	"clew/reader/ownfile"
	"clew/search"
	"clew/search/cache"
)

func cacheCommand() command {
	return command{
		name: "cache", args: "[build|status|clear]", maxArgs: 1,
		summary: "Build, check or delete the optional file that speeds up repeated searches",
		details: `"search --cache", CLEW_CACHE=1 or "clew config cache true" uses the cache, and builds it the first
time. It changes only the time that a search takes, holds no transcript text, and is safe to delete.

  build   read the sessions that are new or have changed, and drop those that are gone or hidden
  status  check the file and compare it with the stores (the default)
  clear   delete it`,
		examples: []string{"clew cache build", `clew search "retry budget" --all --cache`, "clew cache status"},
		define: func(*flagSet) action {
			return func(ctx context.Context, a *app, args []string) error {
				return a.manageCache(ctx, append(args, "status")[0])
			}
		},
	}
}

func (a *app) manageCache(ctx context.Context, verb string) error {
	c, bar, err := a.cache()
	if err != nil {
		return err
	}
	switch verb {
	case "status":
	case "build":
		err = c.Build(ctx)
		if bar.Clear(); err != nil {
			return fmt.Errorf("cannot build the cache: %w. Searches work without it, and XDG_CACHE_HOME moves it", err)
		}
	case "clear":
		size, err := c.Clear(ctx)
		if err != nil {
			return fmt.Errorf("cannot delete the cache: %w", err)
		}
		a.out.CacheCleared(c.Path, size)
		return nil
	default:
		return usagef("Unknown action %q.%s The actions are build, status and clear.", verb, didYouMean(verb, []string{"build", "status", "clear"}))
	}
	status, err := c.Status(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the cache: %w", err)
	}
	a.out.CacheStatus(c.Path, status)
	return nil
}

// cache returns the user's cache, and the bar that shows its build.
func (a *app) cache() (*cache.Cache, *format.Progress, error) {
	path, err := ownfile.In(a.env.CacheHome(), "trigrams")
	bar := a.progress("Building the cache")
	return &cache.Cache{
		Path: path, Catalog: a.catalog, Program: programID(), Progress: bar.Update,
		// These are no warnings of the JSON output, which is the same without the cache.
		Warn: func(err error) {
			bar.Clear()
			a.note("Warning: %s: %v.", path, err)
		},
	}, bar, err
}

// programID differs between builds, even of one commit with other changes.
func programID() string {
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			return fmt.Sprint(version(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return version()
}

// cacheFlag is --cache and --no-cache.
type cacheFlag struct{ on bool }

func (c *cacheFlag) define(f *flagSet) {
	f.BoolVar(&c.on, "cache", false, "use the cache, which changes only the time taken (CLEW_CACHE=1; --no-cache)")
}

// use gives a scope the cache, if the flags, the environment or the settings ask for it, in that
// order. done is called once the search has been printed.
func (c *cacheFlag) use(ctx context.Context, a *app, scope *search.Scope) (done func()) {
	if !a.flags.Changed("cache") && !a.flags.Changed("no-cache") {
		var err error
		if c.on, err = strconv.ParseBool(a.getenv("CLEW_CACHE")); err != nil {
			c.on = a.settings.Cache
		}
	}
	if !c.on || a.catalog.Deleted { // the cache knows nothing of deleted sessions
		return func() {}
	}
	kept, bar, err := a.cache()
	if err != nil {
		a.note("Warning: the cache was not used: %v.", err)
		return func() {}
	}
	source := kept.Open(ctx)
	bar.Clear()
	scope.Candidates = source
	return func() {
		_ = a.flush() // the last flush reports a failure
		source.Close(ctx)
		bar.Clear()
	}
}

// forgetHidden deletes the cache, which may hold the trigrams of what has just been hidden.
func (a *app) forgetHidden(ctx context.Context) {
	if c, _, err := a.cache(); err == nil {
		if size, err := c.Clear(ctx); err != nil {
			a.note("Warning: cannot delete the cache, which may hold traces of it: %v.", err)
		} else if size > 0 {
			a.note("Deleted the cache. The next search that uses it builds it without what is hidden.")
		}
	}
}
