package goose

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/sqlite"
	"clew/thread"
)

// A row is a session in the database.
type row struct {
	*database
	location reader.Location
}

func (h *row) Location() reader.Location { return h.location }

func (h *row) Files(context.Context, reader.Scope) []string { return sqlite.Files(h.Path()) }

func (h *row) Describe(ctx context.Context) (thread.Session, error) {
	return sqlite.Read(ctx, h.DB, func(tx *sqlite.Tx) (thread.Session, error) { return h.describe(tx, h.location.ID) })
}

func (db *database) describe(tx *sqlite.Tx, id string) (session thread.Session, err error) {
	rows, err := tx.Rows("SELECT "+db.sessions.Select("working_dir", "name", "description", "created_at", "model_config_json", "goose_mode", "accumulated_cost")+
		", (SELECT created_timestamp FROM messages WHERE session_id = ?1 ORDER BY rowid DESC LIMIT 1) FROM sessions WHERE id = ?1", id)
	if len(rows) == 0 {
		return session, cmp.Or(err, reader.ErrNoSession)
	}
	r := rows[0]
	session = thread.Session{
		ID: id, Project: r.Text(0), Title: title(r.Text(1), r.Text(2)), Created: parseTime(r.Text(3)),
		Model: gjson.Get(r.Text(4), "model_name").Str, Mode: r.Text(5), Cost: r.Float(6), LastActivity: parseTime(r.Text(7)),
	}
	session.FirstPrompt, err = db.firstPrompt(tx, id)
	return session, err
}

func (h *row) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	sessions := []string{h.location.ID}
	if scope.Subagents {
		sessions = h.withDescendants()
	}
	if h.screen.RulesOut(ctx, filter, sessions...) {
		return false, nil
	}
	return sqlite.Read(ctx, h.DB, func(tx *sqlite.Tx) (bool, error) {
		tx.SetFilter(filter)
		for _, id := range sessions {
			if rows, err := tx.Rows("SELECT 1 FROM messages WHERE session_id = ? AND may_match(content_json) LIMIT 1", id); len(rows) > 0 || err != nil {
				return err == nil, err
			}
		}
		return false, nil
	})
}

func (h *row) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return h.open(ctx, h.location.ID, options)
}

func (db *database) open(ctx context.Context, id string, options reader.Options) (*thread.Thread, error) {
	b, err := sqlite.Read(ctx, db.DB, func(tx *sqlite.Tx) (*builder, error) { return db.build(tx, id, options) })
	if err != nil {
		return nil, err
	}
	fetch := func(at locator) (*message, error) {
		return sqlite.Read(context.WithoutCancel(ctx), db.DB, func(tx *sqlite.Tx) (*message, error) { return db.message(tx, at.row) })
	}
	return b.finish(db.Path(), fetch, func() error { return nil }), nil
}

func (db *database) build(tx *sqlite.Tx, id string, options reader.Options) (*builder, error) {
	b := newBuilder(options)
	var replies []thread.Usage
	damaged, err := db.each(tx, id, func(m *message) bool {
		if b.add(m); options.Usage && m.metadata.Get("usage").IsObject() {
			replies = append(replies, usageOf(m))
		}
		return true
	})
	if damaged > 0 {
		message := fmt.Sprintf("skipped rows of session %s that are damaged: %d", id, damaged)
		b.thread.Warnings = append(b.thread.Warnings, thread.Warning{Code: thread.WarnDamaged, Path: db.Path(), Message: message, Count: damaged})
	}
	if err == nil {
		err = db.linkSubagents(tx, id, b)
	}
	if err == nil && options.Usage {
		b.thread.Usage, err = db.usage(tx, id, replies)
	}
	return b, err
}
