package app

import (
	"context"
	"os"
	"strings"

	"clew/outline/history"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
)

// A PathHistory names the operations on a path, which any project's sessions may have touched.
type PathHistory struct {
	Path string
	Filters
	Ops []string // of Operations; by default all
}

// Operations are the words for what a call does to a file.
var Operations = []string{"read", "edit", "write", "delete"}

func opsOf(words []string) (ops history.Ops) {
	for _, word := range words {
		ops = append(ops, thread.Op(word))
	}
	return ops
}

func (a *App) resolvePath(ctx context.Context, h PathHistory) (catalog.Filter, history.Query, error) {
	filter, err := a.Filter(ctx, h.Everywhere())
	query := a.pathQuery(h.Path, filter.Project)
	query.Ops = opsOf(h.Ops)
	return filter, query, err
}

// resolveFile is resolvePath where the path must be a file's.
func (a *App) resolveFile(ctx context.Context, h PathHistory) (filter catalog.Filter, query history.Query, err error) {
	if h.Path == "" {
		return filter, query, Usagef("Name a file.")
	}
	filter, query, err = a.resolvePath(ctx, h)
	if err == nil && query.Below {
		err = Usagef("%s is a directory. `clew timeline` lists the operations below one.", query.Paths[0])
	}
	return filter, query, err
}

// Touched returns the test of whether a session touched a path, as the user typed it.
func (a *App) Touched(path, project string) func(context.Context, *catalog.Session) bool {
	return history.Touched(a.pathQuery(path, project))
}

// pathQuery returns the query for a path as typed. A relative one starts at the current directory,
// unless that lies outside the project, if one is given.
func (a *App) pathQuery(typed, project string) history.Query {
	path := a.Catalog.Abs(typed)
	if project != "" && !strings.HasPrefix(typed, "~") && !a.isWithin(project) {
		path = thread.Resolve(typed, project)
	}
	info, err := os.Stat(path)
	isDir := err == nil && info.IsDir() || strings.HasSuffix(typed, "/")
	return history.Query{Paths: catalog.Spellings(path), Below: isDir, Screen: search.Screen, Warn: a.warn}
}

func (a *App) isWithin(project string) bool {
	spellings := catalog.Spellings(a.Dir)
	return thread.Within(spellings[0], project) || thread.Within(spellings[len(spellings)-1], project)
}
