package archive

import (
	"cmp"
	"slices"

	"clew/reader/jsonl"
)

// latestAt returns the latest of a session's versions that were copied from a transcript, or nil.
// One with rows of a database has a folder of its own, and any other is in files/.
func latestAt(versions []*record, transcript string, ownFolder bool) *record {
	for _, r := range versions {
		if r.State == latest && samePath(r.Transcript, transcript) && (r.Folder != 0) == ownFolder {
			return r
		}
	}
	return nil
}

func nextOrder(versions []*record) (order int) {
	for _, r := range versions {
		order = max(order, r.Order+1)
	}
	return order
}

// align gives each record that has a file the entry that its task holds.
func (s *saver) align() {
	for _, r := range s.records {
		dir := s.dirOf(r)
		for i, f := range r.Files {
			if t := s.tasks[copyKey(dir, f)]; t != nil && t.held.Path != "" {
				r.Files[i] = t.held
				s.changed[r.identity()] = s.changed[r.identity()] || t.written || t.mended || t.refused
			}
		}
	}
}

// enterAll records what the tasks have done.
func (s *saver) enterAll() {
	s.align()
	versions := versionsOf(s.records)
	for _, p := range s.plans {
		transcript := p.tasks[0]
		if transcript.held.Path == "" {
			continue
		}
		r := *p.record
		r.Files = nil
		for _, t := range p.tasks {
			if t.held.Path != "" {
				r.Files = append(r.Files, t.held)
			}
		}
		own := versions[r.identity()]
		old := latestAt(own, r.Transcript, r.Folder != 0)
		if old == nil {
			r.Order, p.isNew = nextOrder(own), len(own) == 0
			s.records, s.changed[r.identity()] = append(s.records, &r), true
			continue
		}
		r.inherit(old)
		if transcript.err != nil || transcript.held.Refused != (stamp{}) {
			r.description = old.description // the plan describes an original that was not copied
		}
		if r.description != old.description || len(r.Files) != len(old.Files) {
			s.changed[r.identity()] = true
		}
		*old = r
	}
}

// inherit takes over what only the old record of the same transcript still knows.
func (r *record) inherit(old *record) {
	r.include(old.Files)
	r.Order = old.Order
	r.Roots = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Roots, old.Roots))))
	r.Title, r.Project = cmp.Or(r.Title, old.Title), cmp.Or(r.Project, old.Project)
	if !r.LastActivity.After(old.LastActivity) {
		r.ContinuedIn = cmp.Or(r.ContinuedIn, old.ContinuedIn)
	}
	if len(r.Continues) < len(old.Continues) {
		r.Continues = old.Continues
	}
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
