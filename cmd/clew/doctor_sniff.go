package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"clew/format"
	"clew/reader/manifest"
	"clew/reader/ownfile"
)

func (d *doctorFlags) runSniff(ctx context.Context, a *app) error {
	drafts := manifest.Sniff(ctx, a.agents, a.env, a.catalog.Roots)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case len(drafts) == 0:
		a.out.Drafts(nil, "")
		a.note("No store was found that clew does not read already. Name a folder to look in with --root DIR, or write a manifest by hand.")
		if d.emit != "" {
			return errNothing
		}
		return nil
	}
	first := drafts[0].Manifest
	place, err := ownfile.In(a.env.ConfigHome(), manifest.Folder, first.ID+".json")
	if err != nil {
		place = filepath.Join("clew", manifest.Folder, first.ID+".json")
	}
	if d.emit == "" {
		a.out.Drafts(drafts, "")
		a.note("To read %s: %s", first.ID, format.Command(slices.Concat([]string{"clew", "doctor"}, a.flags.repeat(), []string{"--emit-manifest", place})...))
		return nil
	}
	path := a.catalog.Abs(d.emit)
	if err := ownfile.Create(path, first.JSON()); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is never overwritten; name another file", path)
	} else if err != nil {
		return fmt.Errorf("cannot write the manifest: %w", err)
	}
	a.out.Drafts(drafts, path)
	if slices.Contains(a.manifestPaths(), path) {
		a.note("Wrote the draft for %s to %s. Try `clew sessions --all --source %[1]s`.", first.ID, path)
	} else {
		a.note("Wrote the draft for %s to %s. clew reads it once it is moved to %s.", first.ID, path, place)
	}
	if len(drafts) > 1 {
		a.note("--root DIR drafts the store in another folder, and --format json prints every draft.")
	}
	return nil
}
