package opencode

import (
	"context"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
)

// A database knows its schema as it was when its sessions were listed.
type database struct {
	*sqlite.DB
	sessionTables map[string]sqlite.Columns
	hasParts      bool // the tables message and part
	hasInline     bool // the table session_message
	screen        *sqlite.Screen
	talkScreen    *sqlite.Screen // leaves out the table message, whose only text is that of errors
}

// sessionTableNames are in order of precedence.
var sessionTableNames = [...]string{"session_v2", "session"}

// readSchema finds no session table in another program's database.
func (db *database) readSchema(tx *sqlite.Tx) (isKilo bool, err error) {
	columns := func(table string) (found sqlite.Columns) {
		if err == nil {
			found, err = tx.Columns(table)
		}
		return found
	}
	db.hasParts = columns("message").Has("id", "session_id", "time_created", "data") && columns("part").Has("id", "message_id", "session_id", "data")
	db.hasInline = columns("session_message").Has("id", "session_id", "type", "seq", "time_created", "data")
	db.sessionTables = map[string]sqlite.Columns{}
	for _, table := range sessionTableNames {
		if found := columns(table); found.Has("id", "time_created", "time_updated") && (db.hasParts || db.hasInline) {
			db.sessionTables[table] = found
		}
	}
	isKilo = len(columns("kilo_board")) > 0
	return isKilo, err
}

func (db *database) list(tx *sqlite.Tx) (sessions []listing, err error) {
	latest := "0"
	if db.hasInline { // writing these rows leaves the session's own time alone
		latest = "(SELECT time_created FROM session_message WHERE session_id = s.id ORDER BY seq DESC LIMIT 1)"
	}
	at := map[string]int{}
	for _, table := range sessionTableNames {
		columns, ok := db.sessionTables[table]
		if !ok || err != nil {
			continue
		}
		err = tx.Each("SELECT "+columns.Select("id", "parent_id", "time_updated")+", "+latest+" FROM "+table+" s", nil, func(row sqlite.Row) error {
			session := listing{id: row.Text(0), parent: row.Text(1), path: db.Path(), table: table, updated: max(row.Int(2), row.Int(3))}
			if i, listed := at[session.id]; listed {
				sessions[i].updated = max(sessions[i].updated, session.updated)
			} else if session.id != "" {
				at[session.id], sessions = len(sessions), append(sessions, session)
			}
			return nil
		})
	}
	db.screen = &sqlite.Screen{DB: db.DB, Tables: db.textTables(), Column: "data", Sessions: len(sessions)}
	talkTables := slices.DeleteFunc(db.textTables(), func(table string) bool { return table == "message" })
	db.talkScreen = &sqlite.Screen{DB: db.DB, Tables: talkTables, Column: "data", Sessions: len(sessions)}
	return sessions, err
}

func (db *database) screenFor(scope reader.Scope) *sqlite.Screen {
	if scope.DefaultFieldsOnly {
		return db.talkScreen
	}
	return db.screen
}

func (db *database) files(listing) []string { return sqlite.Files(db.Path()) }

func (db *database) read(ctx context.Context, use func(view) error) error {
	_, err := sqlite.Read(ctx, db.DB, func(tx *sqlite.Tx) (struct{}, error) { return struct{}{}, use(tables{db, tx}) })
	return err
}

type tables struct {
	*database
	tx *sqlite.Tx
}

func (t tables) details(session listing) (details, error) {
	columns := t.sessionTables[session.table].Select("directory", "title", "version", "time_created", "cost", "revert")
	rows, err := t.tx.Rows("SELECT "+columns+" FROM "+session.table+" WHERE id = ?", session.id)
	if err != nil {
		return details{}, err
	}
	if len(rows) == 0 {
		return details{}, reader.ErrNoSession
	}
	row := rows[0]
	return details{directory: row.Text(0), title: row.Text(1), version: row.Text(2), created: row.Int(3), cost: row.Float(4), revert: row.Text(5)}, nil
}

func (t tables) messages(session string, backward bool, visit func(message) error) error {
	var queries []string
	direction := ""
	if backward {
		direction = " DESC"
	}
	if t.hasParts {
		queries = append(queries, "SELECT id, '', time_created, data FROM message WHERE session_id = ?1 ORDER BY time_created"+direction+", id"+direction)
	}
	if t.hasInline {
		queries = append(queries, "SELECT id, coalesce(nullif(type, ''), 'untyped'), time_created, data FROM session_message WHERE session_id = ?1"+t.pastCopies()+" ORDER BY seq"+direction)
	}
	if backward {
		slices.Reverse(queries)
	}
	for _, query := range queries {
		err := t.tx.Each(query, []any{session}, func(row sqlite.Row) error {
			return visit(message{key{id: row.Text(0), path: t.Path(), kind: row.Text(1), created: row.Int(2)}, row.Text(3)})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pastCopies limits session_message, in a session that has both layouts, to the turns that began
// after the last row of message. The rows before them are copies.
func (t tables) pastCopies() string {
	if !t.hasParts {
		return ""
	}
	return ` AND (NOT EXISTS (SELECT 1 FROM message WHERE session_id = ?1) OR seq >= (
		SELECT min(seq) FROM session_message WHERE session_id = ?1 AND type = 'user'
		AND time_created > (SELECT max(time_created) FROM message WHERE session_id = ?1)))`
}

func (t tables) message(key key) (message, error) {
	query := "SELECT data FROM message WHERE id = ?"
	if key.kind != "" {
		query = "SELECT data FROM session_message WHERE id = ?"
	}
	rows, err := t.tx.Rows(query, key.id)
	if err != nil {
		return message{}, err
	}
	if len(rows) == 0 {
		return message{}, jsonl.ErrChanged
	}
	return message{key, rows[0].Text(0)}, nil
}

func (t tables) parts(m message) (parts []record, err error) {
	if m.kind != "" {
		return nil, nil
	}
	err = t.tx.Each("SELECT id, data FROM part WHERE message_id = ? ORDER BY id", []any{m.id}, func(row sqlite.Row) error {
		parts = append(parts, record{id: row.Text(0), path: t.Path(), data: row.Text(1)})
		return nil
	})
	return parts, err
}

// textTables returns the tables that hold what was said.
func (db *database) textTables() (names []string) {
	if db.hasParts {
		names = append(names, "part", "message")
	}
	if db.hasInline {
		names = append(names, "session_message")
	}
	return names
}

func (t tables) matching(session string, filter reader.Prefilter, visit func(data string) error) error {
	t.tx.SetFilter(filter)
	for _, table := range t.screen.Tables {
		err := t.tx.Each("SELECT data FROM "+table+" WHERE session_id = ? AND may_match(data)", []any{session}, func(row sqlite.Row) error {
			return visit(row.Text(0))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
