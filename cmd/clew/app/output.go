package app

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"clew/reader/ownfile"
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
