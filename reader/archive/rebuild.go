package archive

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/thread"
)

// adopt returns records with those added that the archive's files give, and the index lacks. What
// only the index knew of a session in files/, such as a title from a shared file, is not recovered.
func (a *Archive) adopt(ctx context.Context, records []*record, warn reader.Warn) []*record {
	s := &scavenger{
		dir: filepath.Join(a.Dir, filesFolder), unclaimed: map[string]bool{},
		catalog: &catalog.Catalog{Sources: a.Sources, Env: a.Env, Warn: reader.Ignore},
	}
	s.records = append(slices.Clone(records), a.unlistedFolders(records, warn)...)
	s.versions = versionsOf(s.records)
	paths := slices.DeleteFunc(filesBelow(s.dir), isTemporary)
	for _, path := range paths {
		s.unclaimed[jsonl.PlainName(path)] = true
	}
	for _, r := range s.records {
		s.claim(r)
	}
	// The stores of this home come first. Then each folder may be a copied home, and last a store itself.
	s.search(ctx, func(source reader.Source) []string { return source.Roots(a.Env) })
	s.eachFolder(paths, func(folder string) {
		s.search(ctx, func(source reader.Source) (roots []string) {
			for _, system := range []string{"linux", "darwin", "windows"} {
				roots = append(roots, source.Roots(reader.Env{Home: folder, OS: system})...)
			}
			return roots
		})
	})
	s.eachFolder(paths, func(folder string) {
		s.search(ctx, func(reader.Source) []string { return []string{folder} })
	})
	for _, path := range paths {
		if !s.unclaimed[jsonl.PlainName(path)] {
			continue
		}
		if _, err := examine(s.dir, fileOfCopy(s.dir, path, false)); err != nil {
			warn(damageWarning(path, err))
		}
	}
	return s.records
}

// unlistedFolders returns the records that numbered folders hold of themselves, and the index lacks.
func (a *Archive) unlistedFolders(listed []*record, warn reader.Warn) (records []*record) {
	known := map[string]bool{}
	for _, r := range listed {
		known[a.dirOf(r)] = true
	}
	top := filepath.Join(a.Dir, sessionsFolder)
	for _, session := range kit.ReadDir(top, warn) {
		for _, folder := range kit.ReadDir(filepath.Join(top, session.Name()), warn) {
			dir := filepath.Join(top, session.Name(), folder.Name())
			if known[dir] {
				continue
			}
			path := filepath.Join(dir, recordName)
			content, err := jsonl.ReadAll(path)
			r := decodeRecord(gjson.ParseBytes(content))
			switch {
			case kit.IsMissing(err): // a kill left it half made or half removed
			case err != nil:
				warn(reader.Unreadable(path, err))
			case r.isMalformed() || a.dirOf(r) != dir:
				warn(reader.Unreadable(path, errors.New("it does not describe its folder")))
			default:
				records = append(records, r)
			}
		}
	}
	return records
}

// A scavenger finds the sessions in files/ that no record has.
type scavenger struct {
	dir       string
	catalog   *catalog.Catalog
	records   []*record
	versions  map[identity][]*record
	unclaimed map[string]bool // the plain paths of copies
}

func (s *scavenger) claim(r *record) {
	if r.Folder != 0 {
		return
	}
	for _, f := range r.Files {
		delete(s.unclaimed, jsonl.PlainName(f.in(s.dir)))
	}
}

// eachFolder visits once each original folder that has an unclaimed copy below it, outermost first.
func (s *scavenger) eachFolder(paths []string, visit func(folder string)) {
	visited := map[string]bool{}
	for _, path := range paths {
		var folders []string
		for dir := filepath.Dir(path); len(dir) > len(s.dir); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
		for _, dir := range slices.Backward(folders) {
			if s.unclaimed[jsonl.PlainName(path)] && !visited[dir] {
				visited[dir] = true
				visit(mirrored(s.dir, dir))
			}
		}
	}
}

// search enters the sessions that each source finds in the copies of some roots.
func (s *scavenger) search(ctx context.Context, rootsOf func(reader.Source) []string) {
	for _, source := range s.catalog.Sources {
		if len(s.unclaimed) == 0 {
			return
		}
		roots := slices.Compact(slices.Sorted(slices.Values(rootsOf(source))))
		roots = slices.DeleteFunc(roots, func(root string) bool { return !filepath.IsAbs(root) })
		var mirrors []string
		for _, root := range roots {
			mirrors = append(mirrors, mirror(s.dir, root))
		}
		found := s.catalog.FindIn(ctx, source, mirrors)
		records := make([]*record, len(found))
		parallel.Each(len(found), func(i int) { records[i] = s.recordOf(ctx, found[i], roots) })
		for _, r := range records {
			if r != nil {
				s.enter(r)
			}
		}
	}
}

// recordOf returns nil for what is no session, or has nothing unclaimed.
func (s *scavenger) recordOf(ctx context.Context, found *catalog.Session, roots []string) *record {
	copies := slices.DeleteFunc(filesOf(ctx, found), func(f file) bool { return !thread.Within(f.Path, s.dir) || !exists(f.Path) })
	isUnclaimed := func(f file) bool { return s.unclaimed[jsonl.PlainName(f.Path)] }
	if !slices.ContainsFunc(copies, isUnclaimed) || copies[0].Path != found.Location.Path {
		return nil
	}
	r := newRecord(found)
	damaged := false
	for _, copied := range copies {
		f, err := examine(s.dir, fileOfCopy(s.dir, copied.Path, copied.Sidecar))
		damaged = damaged || err != nil
		r.addFile(f, roots)
	}
	session, err := found.Recorded(ctx)
	if err != nil && !damaged {
		return nil
	}
	r.describe(withPredecessors(ctx, found, session))
	r.Transcript = r.Files[0].Path
	r.Size = max(r.Size, r.Files[0].Size) // the source has measured the packed file
	for i, earlier := range r.Continues {
		r.Continues[i].Transcript = fileOfCopy(s.dir, earlier.Transcript, false).Path
	}
	return r
}

func (s *scavenger) enter(r *record) {
	if !slices.ContainsFunc(r.Files, func(f file) bool { return s.unclaimed[jsonl.PlainName(f.in(s.dir))] }) {
		return // it was found below two roots
	}
	s.claim(r)
	own := s.versions[r.identity()]
	if listed := latestAt(own, r.Transcript, false); listed != nil {
		listed.include(r.Files)
		return
	}
	if slices.ContainsFunc(own, func(other *record) bool { return other.Folder != 0 }) {
		r.Order = nextOrder(own)
	}
	s.versions[r.identity()], s.records = append(own, r), append(s.records, r)
}
