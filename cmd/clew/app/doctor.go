package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"clew/format"
	"clew/reader/doctor"
	"clew/reader/manifest"
	"clew/reader/ownfile"
)

// Doctor shows where clew looked, what it found and what it could not read.
type Doctor struct {
	Deep         bool     // read everything
	Schema       bool     // print the shapes of records
	Sniff        bool     // look for stores that clew does not read
	EmitManifest Optional // sniff, and write a draft to this file
}

// Run implements Request.
func (r Doctor) Run(ctx context.Context, a *App) error {
	switch sniffs := r.Sniff || r.EmitManifest.Given; {
	case sniffs && (r.Deep || r.Schema):
		return Usagef("--sniff and --emit-manifest look for other stores, and do not go with --deep or --schema.")
	case r.EmitManifest.Given && r.EmitManifest.Text == "":
		return Usagef("--emit-manifest needs the name of a file.")
	case sniffs:
		return r.sniff(ctx, a)
	case r.Schema:
		return r.schemas(ctx, a)
	}
	bar := a.progress("Reading")
	reports := doctor.Examine(ctx, a.Catalog, doctor.Options{Deep: r.Deep, Progress: bar.Update})
	bar.Clear()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	a.warnOfExpiry(ctx)
	a.show(format.Reports{Build: a.build(), Reports: reports, Clients: a.wiring()})
	return nil
}

func (a *App) build() string { return a.Version + " on " + runtime.GOOS + "/" + runtime.GOARCH }

func (r Doctor) schemas(ctx context.Context, a *App) error {
	bar := a.progress("Reading")
	schemas := doctor.Schemas(ctx, a.Catalog, doctor.Options{Deep: r.Deep, Progress: bar.Update})
	bar.Clear()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	a.show(format.Schemas{Build: a.build(), Schemas: schemas})
	if len(schemas) == 0 {
		a.Note("No sessions found. `clew doctor` shows where clew looked.")
	}
	return nil
}

func (r Doctor) sniff(ctx context.Context, a *App) error {
	drafts := manifest.Sniff(ctx, a.Agents, a.Env, a.Catalog.Roots)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(drafts) == 0 {
		a.show(format.Drafts{})
		a.Note("No store was found that clew does not read already. " +
			"Name a folder to look in with --root DIR, or write a manifest by hand.")
		if r.EmitManifest.Given {
			return errNothing
		}
		return nil
	}
	first := drafts[0].Manifest
	place, err := ownfile.In(a.Env.ConfigHome(), manifest.Folder, first.ID+".json")
	if err != nil {
		place = filepath.Join("clew", manifest.Folder, first.ID+".json")
	}
	if !r.EmitManifest.Given {
		a.show(format.Drafts{Drafts: drafts})
		r.EmitManifest = Given(place)
		a.Note("To read %s: %s", first.ID, a.Continuation(r))
		return nil
	}
	path := a.Catalog.Abs(r.EmitManifest.Text)
	if err := a.outsideStores(ctx, path); err != nil {
		return err
	}
	err = ownfile.Create(path, first.JSON())
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is never overwritten; name another file", path)
	} else if err != nil {
		return fmt.Errorf("cannot write the manifest: %w", err)
	}
	a.show(format.Drafts{Drafts: drafts, Written: path})
	if slices.Contains(a.manifestPaths(), path) {
		a.Note("Wrote the draft for %s to %s. Try `clew sessions --all --source %[1]s`.", first.ID, path)
	} else {
		a.Note("Wrote the draft for %s to %s. clew reads it once it is moved to %s.", first.ID, path, place)
	}
	if len(drafts) > 1 {
		a.Note("--root DIR drafts the store in another folder, and --format json prints every draft.")
	}
	return nil
}
