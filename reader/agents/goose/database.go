package goose

import (
	"cmp"
	"context"
	"errors"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
)

// A database knows its schema and its subagents as they were when it was listed.
type database struct {
	*sqlite.DB
	sessions, messages, ledger sqlite.Columns
	children                   map[string][]string // oldest first
	screen                     *sqlite.Screen
}

// inDatabase returns the sessions to list, and the ids of all that have messages in it.
func inDatabase(ctx context.Context, path string) (handles []reader.Handle, ids map[string]bool, err error) {
	db := &database{DB: sqlite.At(path), children: map[string][]string{}}
	records, err := sqlite.Read(ctx, db.DB, db.list)
	db.screen = &sqlite.Screen{DB: db.DB, Tables: []string{"messages"}, Column: "content_json", Sessions: len(records)}
	ids = make(map[string]bool, len(records))
	for _, record := range records {
		ids[record.Text(0)] = true
	}
	for _, record := range records {
		id, kind, parent := record.Text(0), record.Text(1), record.Text(2)
		created, updated := parseTime(record.Text(3)), parseTime(record.Text(4))
		switch {
		case kind == "sub_agent":
			db.children[parent] = append(db.children[parent], id)
		case kind != "hidden":
			handles = append(handles, &row{db, reader.Location{ID: id, Key: keyOf(id, created), Path: path, Modified: updated}})
		}
	}
	return handles, ids, err
}

// list finds nothing in another program's database.
func (db *database) list(tx *sqlite.Tx) (_ []sqlite.Row, err error) {
	for table, columns := range map[string]*sqlite.Columns{"sessions": &db.sessions, "messages": &db.messages, "usage_ledger": &db.ledger} {
		if *columns, err = tx.Columns(table); err != nil {
			return nil, err
		}
	}
	if !db.sessions.Has("id", "working_dir") || !db.messages.Has("session_id", "role", "content_json", "created_timestamp") {
		return nil, nil
	}
	return tx.Rows("SELECT " + db.sessions.Select("id", "session_type", "parent_session_id", "created_at", "updated_at") +
		" FROM sessions WHERE EXISTS (SELECT 1 FROM messages WHERE session_id = sessions.id) ORDER BY rowid")
}

var (
	errStop    = errors.New("stop") // ends a visit early
	errDamaged = errors.New("the row is not a list of blocks")
)

// each visits a session's messages in order. It goes on past damaged ones, and counts them.
func (db *database) each(tx *sqlite.Tx, session string, visit func(*message) bool) (damaged int, err error) {
	err = tx.Each("SELECT rowid FROM messages WHERE session_id = ? ORDER BY created_timestamp, rowid", []any{session}, func(r sqlite.Row) error {
		switch m, err := db.message(tx, r.Int(0)); {
		case errors.Is(err, errDamaged) || sqlite.IsCorrupt(err):
			damaged++
		case err != nil:
			return err
		case !visit(m):
			return errStop
		}
		return nil
	})
	if errors.Is(err, errStop) {
		err = nil
	}
	return damaged, err
}

func (db *database) message(tx *sqlite.Tx, rowid int64) (*message, error) {
	rows, err := tx.Rows("SELECT "+db.messages.Select("message_id", "role", "created_timestamp", "content_json", "metadata_json")+" FROM messages WHERE rowid = ?", rowid)
	if len(rows) == 0 {
		return nil, cmp.Or(err, jsonl.ErrChanged) // a compaction writes all rows anew
	}
	r := rows[0]
	m := &message{at: locator{row: rowid}, id: r.Text(0), role: r.Text(1), time: parseTime(r.Text(2)), content: gjson.Parse(r.Text(3)), metadata: gjson.Parse(r.Text(4))}
	if !m.content.IsArray() || !jsonl.Valid(r.Text(3)) {
		return nil, errDamaged
	}
	return m, nil
}

func (db *database) firstPrompt(tx *sqlite.Tx, session string) (prompt string, err error) {
	// Sorting by time would read every row, and the first prompt is also the first to be inserted.
	err = tx.Each("SELECT rowid FROM messages WHERE session_id = ? AND role = 'user' ORDER BY rowid", []any{session}, func(r sqlite.Row) error {
		if m, _ := db.message(tx, r.Int(0)); m != nil { // Open reports a damaged one
			if prompt = m.prompt(); prompt != "" {
				return errStop
			}
		}
		return nil
	})
	if errors.Is(err, errStop) {
		err = nil
	}
	return prompt, err
}
