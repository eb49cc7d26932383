package app

import (
	"context"
	"errors"
	"fmt"

	"clew/format"
	"clew/search/meaning"
)

// Model installs, describes or removes the token table of a search by meaning.
type Model struct {
	Action string // install, remove, or by default status
	Folder string // to install from, in place of the download
}

// Run implements Request.
func (r Model) Run(ctx context.Context, a *App) error {
	path, err := meaning.TablePath(a.Env.DataHome())
	if err != nil {
		return err
	}
	if r.Folder != "" && r.Action != "install" {
		return Usagef("Only `clew model install` takes a folder.")
	}
	var status meaning.Status
	switch r.Action {
	case "", "status":
		status, err = meaning.Stat(path)
	case "install":
		status, err = r.install(ctx, a, path)
	case "remove":
		err = meaning.Remove(path)
	default:
		guess := DidYouMean(r.Action, []string{"install", "status", "remove"})
		return Usagef("Unknown action %q.%s The actions are install, status and remove.", r.Action, guess)
	}
	if err != nil && !errors.Is(err, meaning.ErrNoTable) {
		return err
	}
	status.Path = path
	a.show(format.Model{Status: status, Removed: r.Action == "remove" && err == nil})
	return nil
}

func (r Model) install(ctx context.Context, a *App, path string) (status meaning.Status, err error) {
	if r.Folder != "" {
		status, err = meaning.Install(path, a.Catalog.Abs(r.Folder))
	} else {
		bar := a.progress("Downloading the token table")
		status, err = meaning.Download(ctx, path, meaning.Recommended(), bar.Update)
		bar.Clear()
	}
	if err != nil {
		return status, fmt.Errorf("cannot install the token table: %w", err)
	}
	return status, nil
}

// TokenTable returns the installed table, or nil if there is none.
func (a *App) TokenTable() (*meaning.Table, error) {
	path, err := meaning.TablePath(a.Env.DataHome())
	if err != nil {
		return nil, nil // without a home nothing can have been installed
	}
	table, err := meaning.Load(path)
	if errors.Is(err, meaning.ErrNoTable) {
		return nil, nil
	}
	return table, err
}
