package archive

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
)

// enter puts a record in the place of the one for the same transcript, whose other files it keeps.
func (s *saver) enter(r *record, o outcome) {
	if len(r.Files) == 0 {
		s.summary.Failed++
		return
	}
	places := s.byID[r.identity()]
	at := slices.IndexFunc(places, func(i int) bool { return samePath(s.records[i].Transcript, r.Transcript) })
	if at < 0 {
		s.byID[r.identity()], s.records = append(places, len(s.records)), append(s.records, r)
		s.changed[r.identity()] = r
	} else if old := s.records[places[at]]; r.inherit(old, o.stale) {
		s.records[places[at]], s.changed[r.identity()] = r, r
	}
	switch {
	case o.failed:
		s.summary.Failed++
	case r.ContinuedIn != "": // it is listed as part of its successor
	case o.kept:
		s.summary.Kept++
	case len(places) == 0:
		s.summary.Added++
	case o.written || s.changed[r.identity()] != nil:
		s.summary.Updated++
	default:
		s.summary.Unchanged++
	}
}

// inherit takes over what only the old record still knows, and reports whether the two then differ.
// If stale, the description is that of an original which was refused.
func (r *record) inherit(old *record, stale bool) (differs bool) {
	r.include(old.Files)
	r.Roots = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Roots, old.Roots))))
	r.Title, r.Project = cmp.Or(r.Title, old.Title), cmp.Or(r.Project, old.Project)
	if !r.LastActivity.After(old.LastActivity) {
		r.ContinuedIn = cmp.Or(r.ContinuedIn, old.ContinuedIn)
	}
	if len(r.Continues) < len(old.Continues) {
		r.Continues = old.Continues
	}
	if stale {
		r.description = old.description
	}
	was := make(map[file]bool, len(old.Files))
	for _, f := range old.Files {
		was[f] = true
	}
	return r.description != old.description || slices.ContainsFunc(r.Files, func(f file) bool { return !was[f] })
}

// include adds the files that the record does not have.
func (r *record) include(files []file) {
	has := make(map[string]bool, len(r.Files))
	for _, f := range r.Files {
		has[jsonl.PlainName(f.Path)] = true
	}
	for _, f := range files {
		if !has[jsonl.PlainName(f.Path)] {
			r.Files = append(r.Files, f)
		}
	}
}

// confirm has the sources find what was written. A copy may build on earlier files that only the
// archive still holds, and then counts them as its own.
func (s *saver) confirm(ctx context.Context) {
	byCopy := make(map[string]file, len(s.known))
	for _, f := range s.known {
		byCopy[s.copyOf(f)] = f
	}
	copies := s.find(ctx, s.catalog, s.records, s.changed)
	for _, r := range s.changed {
		found := copies[r]
		if found == nil {
			s.summary.Failed++
			s.catalog.Warn(reader.Unreadable(s.copyOf(r.Files[0]), fmt.Errorf("the reader for %s does not find this copy", r.Source)))
			continue
		}
		if r.Files[0].Refused != (stamp{}) { // after a kill, the copy may be ahead of its description
			if own, err := found.Recorded(ctx); err == nil && own.LastActivity.After(r.LastActivity) {
				r.LastActivity, r.Size = storable(own.LastActivity), r.Files[0].Size
			}
		}
		var earlier []file
		for _, path := range found.Handle.Files(ctx, eventScope) {
			if f, known := byCopy[path]; known {
				earlier = append(earlier, f)
			}
		}
		r.include(earlier)
	}
}

// align gives each record that has a file the entry that this run made for it.
func (s *saver) align() {
	for _, r := range s.records {
		for i, f := range r.Files {
			if store := s.files[jsonl.PlainName(f.Path)]; store != nil {
				if result, err := store(); err == nil {
					r.Files[i] = result.file
				}
			}
		}
	}
}
