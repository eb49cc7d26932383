package archive

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/parallel"
	"clew/thread"
)

// A Verdict is what Verify found.
type Verdict struct {
	Sessions, Files int      // those checked
	Mended          []Damage // written again from their originals
	Damaged         []Damage // still so
}

// A Damage is a copy that is gone, or is not as it was written.
type Damage struct {
	HexID string `json:"hexId"`
	Path  string `json:"path"`
}

// Verify reads every copy of the sessions whose Hex IDs are selected, and mends those that are
// damaged from the originals, which are in a catalog that has no Archive. It also enters the copies
// that the index lacks.
func (a *Archive) Verify(ctx context.Context, originals *catalog.Catalog, selected func(hexID string) bool) (Verdict, error) {
	var verdict Verdict
	if !exists(a.Dir) {
		return verdict, nil
	}
	var found []Damage
	check := func(records []*record) error {
		records = a.adopt(ctx, records, originals.Warn)
		checks := a.checksOf(records, selected)
		verdict.Sessions, verdict.Files = countChecked(checks)
		parallel.Each(len(checks), func(i int) { checks[i].run(ctx) })
		if err := ctx.Err(); err != nil {
			return err
		}
		verdict.Damaged = nil
		for _, c := range checks {
			damage := Damage{c.users[0].HexID, c.entries[0].in(c.dir)}
			if c.wasDamaged {
				found = append(found, damage)
			}
			if c.isDamaged {
				verdict.Damaged = append(verdict.Damaged, damage)
			}
		}
		return a.writeIndex(records)
	}
	if err := a.edit(ctx, originals.Warn, check); err != nil {
		return verdict, err
	}
	all := slices.Clone(found)
	if changed := originalsOf(ctx, originals, verdict.Damaged); len(changed) > 0 {
		// These have gone on, or are in a database, so they take all the care of a run.
		_, err := a.Save(ctx, originals, changed, func(int64, int64) {})
		err = cmp.Or(err, a.edit(ctx, reader.Ignore, check))
		if err != nil {
			return verdict, err
		}
	}
	verdict.Mended = slices.DeleteFunc(all, func(was Damage) bool {
		return slices.ContainsFunc(verdict.Damaged, func(is Damage) bool {
			return is.HexID == was.HexID && filepath.Base(is.Path) == filepath.Base(was.Path)
		})
	})
	return verdict, nil
}

func originalsOf(ctx context.Context, originals *catalog.Catalog, damaged []Damage) (sessions []*catalog.Session) {
	if len(damaged) == 0 {
		return nil
	}
	for _, found := range originals.All(ctx) {
		if slices.ContainsFunc(damaged, func(d Damage) bool { return d.HexID == found.HexID() }) {
			sessions = append(sessions, found)
		}
	}
	return sessions
}

// A check is of one copy, which several records may have.
type check struct {
	dir     string
	users   []*record
	entries []*file

	wasDamaged, isDamaged bool
}

func (a *Archive) checksOf(records []*record, selected func(hexID string) bool) (checks []*check) {
	byCopy := map[string]*check{}
	add := func(dir string, r *record, f *file) {
		key := copyKey(dir, *f)
		if byCopy[key] == nil {
			byCopy[key] = &check{dir: dir}
			checks = append(checks, byCopy[key])
		}
		byCopy[key].users, byCopy[key].entries = append(byCopy[key].users, r), append(byCopy[key].entries, f)
	}
	asides := a.asides()
	for _, r := range records {
		for i := range r.Files {
			add(a.dirOf(r), r, &r.Files[i])
		}
		for _, each := range asidesOf(asides, []*record{r}) {
			add(filepath.Join(a.Dir, asideFolder), r, &each.copy)
		}
	}
	for _, c := range checks {
		c.users = slices.DeleteFunc(c.users, func(r *record) bool { return !selected(r.HexID) })
	}
	return slices.DeleteFunc(checks, func(c *check) bool { return len(c.users) == 0 })
}

func (c *check) run(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	f, err := examine(c.dir, *c.entries[0])
	if err != nil {
		var mended bool
		f, mended = mend(ctx, c.dir, *c.entries[0])
		c.wasDamaged, c.isDamaged = true, !mended
	}
	for _, entry := range c.entries {
		*entry = f
	}
}

// countChecked does not count a session that is listed as part of another.
func countChecked(checks []*check) (sessions, files int) {
	counted := map[identity]bool{}
	for _, c := range checks {
		for _, r := range c.users {
			if r.ContinuedIn == "" {
				counted[r.identity()] = true
			}
		}
	}
	return len(counted), len(checks)
}

// Warning says what the user can still do.
func (d Damage) Warning() thread.Warning {
	message := "this copy is damaged, and no original has its bytes; what can be read of it is still read, until " +
		"`clew archive --remove " + d.HexID + "` deletes the session"
	return thread.Warning{Code: thread.WarnDamaged, Path: d.Path, Message: message}
}
