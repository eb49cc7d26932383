package archive

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/thread"
)

func notArchived(hexID string) error {
	return catalog.NotFound("Session %s is not in the archive. `clew archive %s` copies it there.", hexID, hexID)
}

// Holds reports whether a session with this Hex ID is in the archive, hidden or not.
func (a *Archive) Holds(ctx context.Context, hexID string) bool {
	records, _ := a.listed(ctx) // the catalog reports it
	return slices.ContainsFunc(records, func(r *record) bool { return r.HexID == hexID })
}

// Require returns the error for a session that is not in the archive.
func (a *Archive) Require(ctx context.Context, hexID string) error {
	if _, err := a.listed(ctx); (err == nil || isLost(err)) && !a.Holds(ctx, hexID) {
		return notArchived(hexID)
	}
	return nil
}

// Matching returns the Hex IDs of the archived sessions, hidden or not, that pass a test.
func (a *Archive) Matching(ctx context.Context, test func(*thread.Session) bool) (hexIDs []string) {
	records, _ := a.listed(ctx) // the catalog reports it
	for _, r := range records {
		s := a.session([]*record{r})
		s.Source, s.HexID = r.Source, r.HexID
		if test(&s) && !slices.Contains(hexIDs, r.HexID) {
			hexIDs = append(hexIDs, r.HexID)
		}
	}
	return hexIDs
}

// Remove deletes every version of a session and of those that are listed as part of it, and returns
// the bytes that this frees. Files that another session needs stay.
func (a *Archive) Remove(ctx context.Context, hexID string) (freed int64, err error) {
	if err := a.Require(ctx, hexID); err != nil {
		return 0, err
	}
	err = a.edit(ctx, reader.Ignore, func(records []*record) error {
		gone, kept := split(records, func(r *record) bool { return r.HexID == hexID })
		for i := 0; i < len(gone); i++ {
			var parts []*record
			parts, kept = split(kept, func(r *record) bool {
				return r.identity() == gone[i].identity() || r.Source == gone[i].Source && r.ContinuedIn == gone[i].ID
			})
			gone = append(gone, parts...)
		}
		// The files go first, so that after a kill the same command can finish the work.
		for _, path := range a.filesOnlyOf(gone, kept) {
			_, size := kit.FileLocation("", path)
			if err := os.Remove(path); err != nil && !kit.IsMissing(err) {
				return err
			}
			freed += size
			a.removeEmptyParents(path)
		}
		return a.writeIndex(kept)
	})
	return freed, err
}

func split(records []*record, test func(*record) bool) (passed, others []*record) {
	return slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return !test(r) }), slices.DeleteFunc(records, test)
}

// filesOnlyOf returns all that the archive holds for some records and not for others.
func (a *Archive) filesOnlyOf(gone, kept []*record) (paths []string) {
	files := filepath.Join(a.Dir, filesFolder)
	needed := map[string]bool{}
	for _, r := range kept {
		for i := 0; i < len(r.Files) && r.Folder == 0; i++ {
			needed[copyKey(files, r.Files[i])] = true
		}
	}
	asides := a.asides()
	for _, r := range gone {
		paths = append(paths, filesBelow(a.sessionDir(r.identity()))...)
		for _, f := range r.Files {
			key := copyKey(files, f)
			if r.Folder != 0 || needed[key] {
				continue
			}
			paths = append(paths, f.in(files), key, key+".zst", key+".gz")
			for _, each := range asides[mirrored(files, key)] {
				paths = append(paths, each.copy.in(filepath.Join(a.Dir, asideFolder)))
			}
		}
	}
	return paths
}
