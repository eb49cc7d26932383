package archive

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"clew/reader/ownfile"
	"clew/thread"
)

// A Copy is one archived file of a session.
type Copy struct {
	// Name is the original's path, from the folder above its store's root.
	Name string

	file file
	path string
}

// Copies returns the files of an archived session.
func (a *Archive) Copies(hexID string) ([]Copy, error) {
	records, err := a.listed()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.indexPath(), err)
	}
	own, _ := split(slices.Clone(records), func(r *record) bool { return r.HexID == hexID })
	if len(own) == 0 {
		return nil, notArchived(hexID)
	}
	r := slices.MaxFunc(own, fuller)
	base := filepath.Dir(r.Transcript)
	inside := slices.Clone(r.Roots)
	for _, f := range r.Files {
		inside = append(inside, f.Path)
	}
	for _, path := range inside {
		for !thread.Within(filepath.Dir(path), base) && base != filepath.Dir(base) {
			base = filepath.Dir(base)
		}
	}
	copies := make([]Copy, len(r.Files))
	for i, f := range r.Files {
		name, err := filepath.Rel(a.mirror(filesFolder, base), a.mirror(filesFolder, f.Path))
		if err != nil || !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s: the path %s is not of its session's store", a.indexPath(), f.Path)
		}
		copies[i] = Copy{name, f, a.copyOf(f)}
	}
	return copies, nil
}

// Unpack writes the original's bytes to path, whole or not at all, and gives it the original's time.
func (c Copy) Unpack(path string) error {
	in, err := os.Open(c.path)
	if err != nil {
		return err
	}
	defer in.Close()
	return ownfile.Replace(path, func(out *os.File) error {
		if err := c.file.decode(out, in); err != nil {
			return fmt.Errorf("%s: %w", c.path, err)
		}
		return os.Chtimes(out.Name(), time.Time{}, time.Unix(0, c.file.Modified))
	})
}
