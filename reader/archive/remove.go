package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

func notArchived(hexID string) error {
	return catalog.NotFound("Session %s is not in the archive. `clew archive %s` copies it there.", hexID, hexID)
}

// Holds reports whether a session with this Hex ID is in the archive, hidden or not.
func (a *Archive) Holds(hexID string) bool {
	records, _ := a.listed() // the catalog reports it
	return slices.ContainsFunc(records, func(r *record) bool { return r.HexID == hexID })
}

// Matching returns the Hex IDs of the archived sessions, hidden or not, that pass a test.
func (a *Archive) Matching(test func(*thread.Session) bool) (hexIDs []string) {
	records, _ := a.listed() // the catalog reports it
	for _, r := range records {
		s := a.session(r)
		if s.Source, s.HexID = r.Source, r.HexID; test(s) {
			hexIDs = append(hexIDs, r.HexID)
		}
	}
	return hexIDs
}

// Remove forgets a session and those that are listed as part of it, and returns the bytes that this
// frees. Files that another session needs stay.
func (a *Archive) Remove(hexID string) (freed int64, err error) {
	if _, err := a.listed(); err == nil && !a.Holds(hexID) {
		return 0, notArchived(hexID)
	}
	err = a.edit(func(records []*record) error {
		gone, kept := split(records, func(r *record) bool { return r.HexID == hexID })
		for i := 0; i < len(gone); i++ {
			var earlier []*record
			earlier, kept = split(kept, func(r *record) bool { return r.Source == gone[i].Source && r.ContinuedIn == gone[i].ID })
			gone = append(gone, earlier...)
		}
		needed := map[string]bool{}
		for _, r := range kept {
			for _, f := range r.Files {
				needed[jsonl.PlainName(f.Path)] = true
			}
		}
		// The files go first, so that after a kill the same command can finish the work.
		for _, r := range gone {
			for _, f := range r.Files {
				if needed[jsonl.PlainName(f.Path)] {
					continue
				}
				size, err := a.erase(f)
				if freed += size; err != nil {
					return err
				}
			}
		}
		return a.writeIndex(kept)
	})
	return freed, err
}

func split(records []*record, test func(*record) bool) (passed, others []*record) {
	return slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return !test(r) }), slices.DeleteFunc(records, test)
}

// erase deletes every version of a file, and the folders that this leaves empty.
func (a *Archive) erase(f file) (freed int64, err error) {
	paths, aside := []string{a.copyOf(f)}, a.mirror(asideFolder, jsonl.PlainName(f.Path))
	for _, entry := range kit.ReadDir(filepath.Dir(aside), reader.Ignore) {
		if strings.HasPrefix(entry.Name(), filepath.Base(aside)+".") {
			paths = append(paths, filepath.Join(filepath.Dir(aside), entry.Name()))
		}
	}
	for _, path := range paths {
		_, size := kit.FileLocation("", path)
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return freed, err
		}
		freed += size
		for dir := filepath.Dir(path); len(dir) > len(a.Dir) && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	return freed, nil
}
