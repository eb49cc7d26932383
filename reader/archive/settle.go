package archive

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/ownfile"
	"clew/thread"
)

// freeFolder returns the first number above another that a session has no folder for.
func (a *Archive) freeFolder(id identity, above int) int {
	r := &record{Source: id.source, HexID: id.hexID, Folder: above + 1}
	for exists(a.dirOf(r)) {
		r.Folder++
	}
	return r.Folder
}

// keepVersion gives a record's files a second name in a new folder, and returns the record of that.
func (a *Archive) keepVersion(r *record, folder int) (*record, error) {
	earlier := *r
	earlier.Folder, earlier.State, earlier.Files = folder, unsettled, slices.Clone(r.Files)
	for _, f := range r.Files {
		if err := link(f.in(a.dirOf(r)), f.in(a.dirOf(&earlier))); err != nil && !errors.Is(err, errCopyGone) {
			return nil, err
		}
	}
	return &earlier, a.writeRecord(&earlier)
}

// link gives a file a second name, or else copies it. Copies are only ever replaced by renaming, so
// the two names then part.
func link(from, to string) error {
	info, err := os.Stat(from)
	if kit.IsMissing(err) {
		return errCopyGone
	} else if err != nil {
		return err
	}
	if os.MkdirAll(filepath.Dir(to), 0o700) == nil && os.Link(from, to) == nil {
		return nil
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	return ownfile.Replace(to, func(out *os.File) error {
		if _, err := io.Copy(out, in); err != nil {
			return err
		}
		return os.Chtimes(out.Name(), time.Time{}, info.ModTime())
	})
}

// settle compares, by their events, each version that was kept with the one that replaced it.
//
//	the new one has all of them        the earlier is dropped
//	it lacks some, and has none more   the earlier is put back, and the original counts as refused
//	each has some of its own           both stay
func (s *saver) settle(ctx context.Context) error {
	l := s.newLocator(s.catalog, s.records)
	for id, versions := range versionsOf(s.records) {
		for _, earlier := range versions {
			if earlier.State != unsettled {
				continue
			}
			s.changed[id] = true
			newest := latestAt(versions, earlier.Transcript, slices.ContainsFunc(earlier.Files, file.isDatabase))
			if newest == nil {
				earlier.State = rewritten
			} else if err := s.settleVersion(ctx, l, earlier, newest, versions); err != nil {
				return err
			}
		}
	}
	s.records = slices.DeleteFunc(s.records, func(r *record) bool { return slices.Contains(s.obsolete, r) })
	return nil
}

func (s *saver) settleVersion(ctx context.Context, l *locator, earlier, newest *record, versions []*record) error {
	old, fresh := l.versionOf(ctx, earlier), l.versionOf(ctx, newest)
	d, main := compareVersions(ctx, old, fresh)
	if err := ctx.Err(); err != nil {
		return err
	}
	warning := thread.Warning{Code: thread.WarnMissingHistory, Path: newest.Transcript}
	earlier.State = rewritten
	switch isDamaged := len(old.damage()) > 0; {
	case isDamaged && d.lost == 0 && seemsToExtend(newest, earlier) && len(fresh.damage()) == 0:
		warning.Code, warning.Message = thread.WarnDamaged, "its copy was damaged, and has been replaced by its present state"
		s.obsolete = append(s.obsolete, earlier)
	case isDamaged:
		warning = old.damage()[0]
	case d.lost == 0 && len(fresh.damage()) == 0:
		s.obsolete = append(s.obsolete, earlier)
		s.dropCovered(ctx, l, fresh, newest, versions)
		return nil
	case d.gained == 0 && !s.sharesChangedFiles(earlier, newest):
		s.catalog.Warn(refusalWarning(newest.Transcript))
		return s.putBack(earlier, newest)
	default:
		if main.shared == 0 && main.gained > 0 && l.catalog.Source(newest.Source).Client().AppendOnly {
			earlier.State = recreated
		}
		warning.Message = "it no longer has all that was archived, so the earlier copy stays and is read with it"
	}
	s.catalog.Warn(warning)
	return nil
}

// seemsToExtend judges by their descriptions, for want of the events of a damaged version.
func seemsToExtend(newest, earlier *record) bool {
	sameStart := newest.Created.Equal(earlier.Created) && newest.FirstPrompt == earlier.FirstPrompt
	return sameStart && newest.Size >= earlier.Size && !newest.LastActivity.Before(earlier.LastActivity)
}

// dropCovered drops the older versions that the newest holds whole, as it does after it was put back
// into its store. It stops at the first that must stay, since that decides the refs of those before it.
func (s *saver) dropCovered(ctx context.Context, l *locator, fresh *version, newest *record, versions []*record) {
	for _, r := range slices.Backward(versions) {
		if r == newest || slices.Contains(s.obsolete, r) {
			continue
		}
		if r.State != rewritten && r.State != recreated || !samePath(r.Transcript, newest.Transcript) {
			return
		}
		old := l.versionOf(ctx, r)
		if d, _ := compareVersions(ctx, old, fresh); d.lost > 0 || len(old.damage()) > 0 {
			return
		}
		s.obsolete = append(s.obsolete, r)
	}
}

// compareVersions returns the difference over all threads, and that of the main one.
func compareVersions(ctx context.Context, old, fresh *version) (all, main difference) {
	main = compareThreads(ctx, old, fresh, nil)
	all = main
	compared := map[string]bool{}
	for _, v := range []*version{old, fresh} {
		for id, agent := range v.agents() {
			if !compared[id] {
				compared[id] = true
				d := compareThreads(ctx, old, fresh, &agent)
				all = difference{all.lost + d.lost, all.gained + d.gained, all.shared + d.shared}
			}
		}
	}
	return all, main
}

// compareThreads takes what cannot be read of a sound old version for lost.
func compareThreads(ctx context.Context, old, fresh *version, agent *thread.Subagent) difference {
	m := &merger{}
	defer m.Close()
	add := func(v *version) (difference, error) {
		t, err := v.open(ctx, agent, reader.Options{})
		if err != nil {
			return difference{}, err
		}
		return m.add(ctx, t)
	}
	_, oldErr := add(old)
	d, err := add(fresh)
	if err != nil {
		d = difference{lost: len(m.events)}
	}
	if oldErr != nil && !errors.Is(oldErr, reader.ErrNoSession) && len(old.damage()) == 0 {
		d.lost, d.gained = d.lost+1, d.gained+1 // so both stay
	}
	return d
}

// changedFiles returns the places in the newest version of the files that an earlier one has otherwise.
func (s *saver) changedFiles(earlier, newest *record) (places []int) {
	sums := make(map[string]uint32, len(earlier.Files))
	for _, f := range earlier.Files {
		sums[copyKey("", f)] = f.Sum
	}
	for i, f := range newest.Files {
		if sum, had := sums[copyKey("", f)]; had && !f.Sidecar && (sum != f.Sum || sum == 0) {
			places = append(places, i)
		}
	}
	return places
}

// sharesChangedFiles reports whether putting a version back would change another session's copy.
func (s *saver) sharesChangedFiles(earlier, newest *record) bool {
	return newest.Folder == 0 && slices.ContainsFunc(s.changedFiles(earlier, newest), func(i int) bool {
		return slices.ContainsFunc(s.records, func(other *record) bool {
			return other != newest && other.Folder == 0 && other.indexOf(newest.Files[i].Path) >= 0
		})
	})
}

// putBack makes an earlier version the latest again.
func (s *saver) putBack(earlier, newest *record) error {
	dir := s.dirOf(newest)
	for _, i := range s.changedFiles(earlier, newest) {
		refused, _ := examine(dir, newest.Files[i]) // after a kill, the entry is behind the copy
		f := earlier.Files[earlier.indexOf(refused.Path)]
		if err := link(f.in(s.dirOf(earlier)), f.in(dir)); err != nil {
			return err
		}
		if refused.in(dir) != f.in(dir) {
			_ = os.Remove(refused.in(dir)) // or else the next run does
		}
		if refused.stamp != f.stamp {
			f.Refused = refused.stamp
		}
		newest.Files[i] = f
		if t := s.tasks[copyKey(dir, f)]; t != nil {
			t.held, t.written = f, false
		}
	}
	newest.description, newest.Order = earlier.description, earlier.Order
	s.obsolete = append(s.obsolete, earlier)
	return nil
}

// removeFolder removes the record first, so that what a kill leaves is never taken for a version.
func (a *Archive) removeFolder(r *record) error {
	dir := a.dirOf(r)
	if err := os.Remove(filepath.Join(dir, recordName)); err != nil && !kit.IsMissing(err) {
		return err
	}
	err := os.RemoveAll(dir)
	a.removeEmptyParents(dir)
	return err
}

func (a *Archive) removeEmptyParents(path string) {
	inside := a.Dir + string(filepath.Separator)
	for dir := filepath.Dir(path); strings.HasPrefix(dir, inside) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
}
