package archive

import (
	"cmp"
	"context"
	"os"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// Join implements reader.Archive. An original is read for as long as it holds all that its copy
// does, or anything newer.
func (a *Archive) Join(ctx context.Context, c *reader.Catalog, originals []*reader.Found) []*reader.Found {
	records, err := a.listed()
	if err != nil {
		c.Warn(reader.Unreadable(a.indexPath(), err))
	}
	if len(records) == 0 {
		return originals
	}
	wanted := bestOf(slices.DeleteFunc(slices.Clone(records), func(r *record) bool {
		return len(c.Roots) > 0 && !slices.ContainsFunc(c.Roots, func(root string) bool { return thread.Within(r.Transcript, root) })
	}))
	recordOf, sound := make([]*record, len(originals)), make([]bool, len(originals))
	reader.InParallel(len(originals), func(i int) {
		recordOf[i] = wanted[identityOf(originals[i])]
		sound[i] = recordOf[i] == nil || recordOf[i].yieldsTo(ctx, originals[i])
	})
	for i, r := range recordOf {
		if r != nil && sound[i] {
			delete(wanted, r.identity())
		}
	}
	copies := a.find(ctx, c, wanted)
	var all []*reader.Found
	successors := map[string]bool{}
	for _, r := range records {
		if found := copies[r]; found != nil {
			found.Archived, found.Amend, successors[r.ID] = true, r.amend, true
			all = append(all, found)
		} else if wanted[r.identity()] == r && c.Source(r.Source) != nil && ctx.Err() == nil {
			c.Warn(thread.Warning{Code: thread.WarnUnreadable, Path: a.copyOf(r.Files[0]), Message: "the archived copy of session " + r.HexID + " is gone or damaged"})
		}
	}
	for i, r := range recordOf {
		if r != nil && successors[r.ContinuedIn] {
			originals[i].Amend = r.amendPredecessor
		}
		if copies[r] == nil {
			all = append(all, originals[i])
		}
	}
	return all
}

func identityOf(f *reader.Found) identity { return identity{f.Source.Name(), f.HexID()} }

// find has each source look for the copies of its sessions.
func (a *Archive) find(ctx context.Context, c *reader.Catalog, wanted map[identity]*record) map[*record]*reader.Found {
	roots := map[string][]string{}
	for _, r := range wanted {
		for _, root := range r.Roots {
			if !slices.Contains(roots[r.Source], root) {
				roots[r.Source] = append(roots[r.Source], root)
			}
		}
	}
	copies := map[*record]*reader.Found{}
	for _, source := range c.Sources {
		var mirrors []string
		for _, root := range slices.Sorted(slices.Values(roots[source.Name()])) {
			mirrors = append(mirrors, a.mirror(filesFolder, root))
		}
		for _, found := range c.FindIn(ctx, source, mirrors) {
			r := wanted[identityOf(found)]
			if r != nil && (copies[r] == nil || samePath(found.Stub.Path, a.mirror(filesFolder, r.Transcript))) {
				copies[r] = found
			}
		}
	}
	return copies
}

func (r *record) amend(s *thread.Session) {
	s.Title, s.Project, s.Size = cmp.Or(r.Title, s.Title), cmp.Or(r.Project, s.Project), r.Size
}

// amendPredecessor keeps an original from being listed beside the archived session that carries it on.
func (r *record) amendPredecessor(s *thread.Session) {
	if !s.LastActivity.After(r.LastActivity) {
		s.ContinuedIn = r.ContinuedIn
	}
}

// yieldsTo reports whether the original is to be read. As a rule that takes a stat of each file.
func (r *record) yieldsTo(ctx context.Context, original *reader.Found) bool {
	moved := !samePath(original.Stub.Path, r.Transcript)
	state := r.survey()
	if !moved && !state.lacksEvents && !state.lacksSidecar {
		return true
	}
	session, err := original.Recorded(ctx)
	switch newer := session.LastActivity.After(r.LastActivity) || session.LastActivity.IsZero() && state.grown; {
	case err != nil:
		return false
	case moved:
		return !session.LastActivity.Before(r.LastActivity)
	case newer && state.lacksEvents:
		original.Warnings = []thread.Warning{{
			Code: thread.WarnMissingHistory, Path: original.Stub.Path,
			Message: "it has gone on since it was archived, but lacks something that the archive holds; run `clew archive " + r.HexID + "`",
		}}
		return true
	default:
		return newer
	}
}

// A state is how a session's originals stand to their copies.
type state struct{ lacksEvents, lacksSidecar, grown bool }

func (r *record) survey() (s state) {
	for _, f := range r.Files {
		info, err := os.Stat(f.Path)
		if err != nil {
			if _, repacked := jsonl.Locate(jsonl.PlainName(f.Path)); repacked {
				continue
			}
		}
		switch worse := err != nil || stampOf(info) == f.Refused; {
		case f.Sidecar:
			s.lacksSidecar = s.lacksSidecar || worse || info.Size() == 0 && f.Size > 0
		case worse || info.Size() < f.Size:
			s.lacksEvents = true
		case info.Size() > f.Size:
			s.grown = true
		}
	}
	return s
}
