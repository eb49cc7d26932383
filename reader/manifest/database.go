package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/agents/opencode"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// Bounds on one query, since a manifest's SQL may never end.
const (
	longestQuery = 10 * time.Second
	mostRows     = 1_000_000
)

var errStop = errors.New("stop") // ends a visit early

// databases reads a database by a manifest's queries.
type databases struct {
	*Queries
	source, manifest string
}

// query hands each row of the SQL in a field to add, which builds a T of them.
func query[T any](ctx context.Context, db *sqlite.DB, field, sql string, args []any, add func(*T, sqlite.Row) error) (T, error) {
	bounded, cancel := context.WithTimeout(ctx, longestQuery)
	defer cancel()
	result, err := sqlite.Read(bounded, db, func(tx *sqlite.Tx) (result T, err error) {
		rows := 0
		err = tx.Each(strings.TrimRight(sql, "; \t\r\n"), args, func(row sqlite.Row) error {
			rows++
			if rows > mostRows {
				return fmt.Errorf("it gives more than %d rows", mostRows)
			}
			return add(&result, row)
		})
		if errors.Is(err, errStop) {
			err = nil
		}
		return result, err
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return result, ctx.Err()
	case bounded.Err() != nil:
		err = fmt.Errorf("it takes more than %v", longestQuery)
	case sqlite.IsRefused(err):
		err = errors.New("it does more than read; only SELECT is allowed")
	}
	return result, fmt.Errorf("field sqlite.%s: %w", field, err)
}

func (d *databases) find(ctx context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	path, found := root, sqlite.Is(root)
	if !found {
		path, found = confined(root, d.File, warn)
	}
	if found {
		var err error
		handles, err = d.list(ctx, path, warn)
		switch {
		case err == nil || ctx.Err() != nil:
		case errors.Is(err, sqlite.ErrBusy) || sqlite.IsCorrupt(err) || !sqlite.Is(path):
			warn(sqlite.Warning(path, errors.Unwrap(err)))
		default:
			warn(skipped(d.manifest, fmt.Errorf("%w (in %s)", err, path)))
			return nil
		}
	}
	if d.Legacy == nil {
		return handles
	}
	if dir, found := confined(root, d.Legacy.Path, warn); found {
		taken := make(map[string]bool, len(handles))
		for _, handle := range handles {
			taken[handle.Location().ID] = true
		}
		handles = append(handles, opencode.InTree(ctx, dir, taken, warn)...)
	}
	return handles
}

// detect takes any database on which the queries run.
func (d *databases) detect(ctx context.Context, path string) ([]reader.Handle, error) {
	if !sqlite.Is(path) {
		return nil, nil
	}
	handles, _ := d.list(ctx, path, reader.Ignore)
	return handles, nil
}

func (d *databases) list(ctx context.Context, path string, warn reader.Warn) ([]reader.Handle, error) {
	db := sqlite.At(path)
	for _, q := range [][2]string{{"text", d.Text}, {"files", d.Files}} {
		if q[1] == "" {
			continue
		}
		// A query that cannot run is then reported once, and not for each session.
		stop := func(*struct{}, sqlite.Row) error { return errStop }
		if _, err := query(ctx, db, q[0], "EXPLAIN "+q[1], []any{""}, stop); err != nil {
			return nil, err
		}
	}
	type listing struct {
		handles   []reader.Handle
		withoutID int
	}
	found, err := query(ctx, db, "sessions", d.Sessions, nil, func(found *listing, r sqlite.Row) error {
		if r.Index("id") < 0 {
			return errors.New("it gives no column named id")
		}
		if id, _ := r.Value(r.Index("id")).(string); strings.TrimSpace(id) == "" {
			found.withoutID++
		} else {
			found.handles = append(found.handles, d.newRow(db, id, r))
		}
		return nil
	})
	if found.withoutID > 0 {
		message := fmt.Sprintf("field sqlite.sessions: skipped %s whose id is blank or not text; select CAST(id AS TEXT) AS id",
			thread.Plural(found.withoutID, "row"))
		warn(thread.Warning{Code: thread.WarnManifest, Path: d.manifest, Message: message})
	}
	if err != nil && !sqlite.IsCorrupt(err) {
		return nil, err
	}
	return found.handles, err
}

func column(r sqlite.Row, name string) string { return strings.TrimSpace(r.Text(r.Index(name))) }

func (d *databases) timeIn(r sqlite.Row, name string) time.Time {
	return cmp.Or(d.TimeUnit, millis).ofSQL(r.Value(r.Index(name)))
}

func (d *databases) newRow(db *sqlite.DB, id string, r sqlite.Row) *row {
	started, ended := d.timeIn(r, "started_at"), d.timeIn(r, "ended_at")
	h := &row{databases: d, db: db, id: id, preview: column(r, "preview"), session: thread.Session{
		Project: column(r, "cwd"), Title: cmp.Or(column(r, "title"), column(r, "preview")), Branch: column(r, "branch"),
		ForkedFrom: column(r, "parent_id"), Created: cmp.Or(started, ended), LastActivity: cmp.Or(ended, started),
	}}
	if uris := column(r, "cwd_uris"); uris != "" && d.CwdShape == shapePlain {
		h.session.Project = uris
	} else if uris != "" {
		h.session.Project = kit.PathOfURL(gjson.Get(uris, "0").Str)
	}
	id = strings.TrimSpace(id)
	h.location = reader.Location{ID: id, Key: d.source + ":" + id, Path: db.Path(), Modified: h.session.LastActivity}
	return h
}
