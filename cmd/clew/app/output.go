package app

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"clew/reader/agents"
	"clew/reader/catalog"
	"clew/reader/ownfile"
	"clew/thread"
)

// An Output is a file to write a result to.
type Output struct {
	Path  string
	Force bool // replace a file that exists
}

// write creates the file whole or not at all. It is private if new, and keeps its mode if replaced.
func (a *App) write(ctx context.Context, o Output, content func(io.Writer) error) error {
	path := a.Catalog.Abs(o.Path)
	if err := a.outsideStores(ctx, path); err != nil {
		return err
	}
	old, missing := os.Stat(path)
	_, noLink := os.Lstat(path)
	switch {
	case missing == nil && !old.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; leave out --output to print to standard output", path)
	case noLink == nil && !o.Force:
		return fmt.Errorf("%s exists; --force replaces it", path)
	}
	err := ownfile.Replace(path, func(file *os.File) error {
		buffer := bufio.NewWriter(file)
		err := cmp.Or(content(buffer), buffer.Flush())
		if err == nil && missing == nil {
			err = file.Chmod(old.Mode().Perm())
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	a.Note("Wrote %s.", path)
	return nil
}

// outsideStores fails if a path that the user asked clew to write lies in an agent's store.
func (a *App) outsideStores(ctx context.Context, path string) error {
	// A --root may be a whole home, so only the stores below it count; the default ones count in any case.
	places := (&catalog.Catalog{Sources: agents.Builtin(), Env: a.Env}).Places()
	for _, place := range a.Catalog.Places() {
		if !isNamedRoot(a.Catalog, place.Root) {
			places = append(places, place)
		}
	}
	resolved := resolvedPath(path)
	for _, place := range places {
		if _, err := os.Stat(place.Root); err == nil && thread.Within(resolved, resolvedPath(place.Root)) {
			return fmt.Errorf("%s is in the store of %s, which clew never writes to; name another place", path, place.Source.Name())
		}
	}
	for _, session := range a.Catalog.All(ctx) {
		if filepath.Base(session.Location.Path) == filepath.Base(resolved) && resolvedPath(session.Location.Path) == resolved {
			return fmt.Errorf("%s is a transcript, which clew never writes to; name another place", path)
		}
	}
	return nil
}

func isNamedRoot(c *catalog.Catalog, root string) bool {
	return slices.Contains(c.Roots, root) || slices.Contains(c.ExtraRoots, root)
}

// resolvedPath resolves the links in as much of a path as exists.
func resolvedPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(resolved, path)
	}
	return filepath.Join(resolvedPath(filepath.Dir(path)), filepath.Base(path))
}
