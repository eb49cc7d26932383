// Package doctor examines stores for their owner: where each source looks, what it finds there,
// what it cannot read, and the shapes of its records.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/thread"
)

// A Report is what became of looking for one source's sessions.
type Report struct {
	Source   string
	Manifest string // the file that describes the source, unless it is built in
	Places   []Place
	Unread   []reader.Relative // those that exist
	// Sessions are those that a listing shows. Hidden ones and Empty ones, which hold no
	// conversation of their own, are not among them.
	Sessions, Hidden, Empty int
	Bytes                   int64 // of the sessions' files, subagents and spilled output included
	Versions                []string
	LastActivity            time.Time
	Problems                []thread.Warning
	Contents                *Contents // nil unless everything was read
}

// A Place is a root in which a source looked.
type Place struct {
	Path   string
	Exists bool
}

// Options says how closely to look.
type Options struct {
	Deep bool // read every session to its end
	// Progress, if not nil, is told how many of a source's sessions are done.
	Progress func(done, total int64)
}

// An exam is one source under examination, apart from the others so that its trouble is its own.
type exam struct {
	catalog *catalog.Catalog

	mutex    sync.Mutex
	report   Report
	problems map[thread.Warning]bool
	versions map[string]bool
	files    map[string]bool
}

func newExam(catalog *catalog.Catalog, source reader.Source) *exam {
	e := &exam{report: Report{Source: source.Name()}, problems: map[thread.Warning]bool{}, versions: map[string]bool{}, files: map[string]bool{}}
	e.catalog = catalog.Clone(e.warn)
	e.catalog.Sources = []reader.Source{source}
	if manifest := source.Client().Manifest; manifest != "" {
		e.report.Manifest = manifest
	}
	return e
}

func (e *exam) warn(w thread.Warning) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.problems[w] = true
}

// Examine returns a report for each of the catalog's sources.
func Examine(ctx context.Context, catalog *catalog.Catalog, options Options) []Report {
	reports := make([]Report, len(catalog.Sources))
	for i, source := range catalog.Sources {
		reports[i] = newExam(catalog, source).run(ctx, options)
	}
	return reports
}

func (e *exam) run(ctx context.Context, options Options) Report {
	for _, place := range e.catalog.Places() {
		_, err := os.Stat(place.Root)
		absent := kit.IsMissing(err)
		e.report.Places = append(e.report.Places, Place{place.Root, !absent})
	}
	e.report.Unread = unread(e.catalog)
	if options.Deep {
		e.report.Contents = &Contents{Unknown: map[string]int{}}
	}
	all, done := e.catalog.All(ctx), int64(0)
	parallel.Each(len(all), func(i int) {
		if ctx.Err() == nil && e.describe(ctx, all[i]) && options.Deep {
			e.readAll(ctx, all[i])
		}
		e.mutex.Lock()
		defer e.mutex.Unlock()
		done++
		if options.Progress != nil {
			options.Progress(done, int64(len(all)))
		}
	})
	for path := range e.files {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			e.report.Bytes += info.Size()
		}
	}
	e.report.Versions = slices.SortedFunc(maps.Keys(e.versions), byVersion)
	e.report.Problems = slices.SortedFunc(maps.Keys(e.problems), thread.WarningOrder)
	if options.Deep {
		e.report.Contents.countDamage(e.report.Problems)
	}
	return e.report
}

// unread returns the folders of other programs that lie in the home, or in those that are read in its place.
func unread(c *catalog.Catalog) (present []reader.Relative) {
	relatives := c.Sources[0].Client().Relatives
	if relatives == nil {
		return nil
	}
	var all []reader.Relative
	if len(c.Roots) == 0 {
		all = relatives(c.Env)
	}
	for _, root := range slices.Concat(c.Roots, c.ExtraRoots) {
		all = append(all, relatives(reader.Env{Home: root, OS: c.Env.OS})...)
	}
	return slices.DeleteFunc(all, func(r reader.Relative) bool { return !filepath.IsAbs(r.Path) || len(kit.Existing(r.Path)) == 0 })
}

// describe counts a session, and reports whether it is listed.
func (e *exam) describe(ctx context.Context, found *catalog.Session) (listed bool) {
	session, err := found.Describe(ctx)
	var files []string
	listed = err == nil && session.ContinuedIn == ""
	if listed {
		files = found.Handle.Files(ctx, reader.Scope{Subagents: true, Spilled: true, Sidecars: true})
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch {
	case errors.Is(err, catalog.ErrHidden):
		e.report.Hidden++
	case errors.Is(err, reader.ErrNoSession):
		e.report.Empty++
	case listed:
		e.report.Sessions++
		e.report.LastActivity = kit.Later(e.report.LastActivity, session.LastActivity)
		if session.Version != "" {
			e.versions[session.Version] = true
		}
		for _, path := range files {
			e.files[path] = true
		}
	}
	return listed
}

// byVersion compares runs of digits as numbers, so that 2.1.9 comes before 2.1.10.
func byVersion(a, b string) int {
	for a != "" && b != "" {
		x, y := leadingDigits(a), leadingDigits(b)
		if x == "" || y == "" {
			x, y = a[:1], b[:1]
		}
		if order := cmp.Or(len(x)-len(y), cmp.Compare(x, y)); order != 0 {
			return order
		}
		a, b = a[len(x):], b[len(y):]
	}
	return len(a) - len(b)
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && '0' <= text[end] && text[end] <= '9' {
		end++
	}
	return text[:end]
}
