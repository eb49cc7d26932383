package opencode

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// A database knows its schema as it was when its sessions were listed.
type database struct {
	*sqlite.DB
	sessionTables map[string]sqlite.Columns
	hasParts      bool // the tables message and part
	hasInline     bool // the table session_message
	hasPartRows   bool // the table session_part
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
	db.hasParts = columns("message").Has("id", "session_id", "time_created", "data") &&
		columns("part").Has("id", "message_id", "session_id", "data")
	db.hasInline = columns("session_message").Has("id", "session_id", "type", "seq", "time_created", "data")
	db.hasPartRows = columns("session_part").Has("message_id", "session_id", "ordinal", "data")
	db.sessionTables = map[string]sqlite.Columns{}
	for _, table := range sessionTableNames {
		if found := columns(table); found.Has("id", "time_created", "time_updated") && (db.hasParts || db.hasInline) {
			db.sessionTables[table] = found
		}
	}
	isKilo = len(columns("kilo_board")) > 0
	return isKilo, err
}

func (db *database) list(tx *sqlite.Tx) (sessions []*kit.Session, err error) {
	rows := &kit.Rows{
		DB: db.DB, Keys: db.keys(false), Backward: db.keys(true), Compose: db.compose, Owned: db.owned(),
		Row: []string{
			"SELECT id, '', time_created, data FROM message WHERE rowid = ?1",
			"SELECT id, coalesce(nullif(type, ''), 'untyped'), time_created, data FROM session_message WHERE rowid = ?1",
		},
	}
	latest := "0"
	if db.hasInline { // writing these rows leaves the session's own time alone
		latest = "(SELECT time_created FROM session_message WHERE session_id = s.id ORDER BY seq DESC LIMIT 1)"
	}
	byID := map[string]*kit.Session{}
	for _, table := range sessionTableNames {
		columns, exists := db.sessionTables[table]
		if !exists || err != nil {
			continue
		}
		names := columns.Select("id", "parent_id", "directory", "title", "version", "cost", "time_created", "time_updated",
			"fork_session_id", "agent")
		err = tx.Each("SELECT "+names+", "+latest+" FROM "+table+" s", nil, func(row sqlite.Row) error {
			s := &kit.Session{
				ID: row.Text(0), Parent: row.Text(1), Path: db.Path(), Modified: modifiedAt(max(row.Int(7), row.Int(10))),
				Records: rows, Format: format, Data: &placement{db, table, row.Text(1) != ""},
				Subagent: thread.Subagent{AgentType: row.Text(9)},
				Known: thread.Session{
					Project: row.Text(2), Version: row.Text(4), Cost: row.Float(5), Created: kit.FromMillis(row.Int(6)),
					ForkedFrom: row.Text(8),
				},
			}
			setTitle(s, row.Text(3))
			if listed := byID[s.ID]; listed != nil {
				listed.Modified = kit.Later(listed.Modified, s.Modified)
			} else if s.ID != "" {
				byID[s.ID], sessions = s, append(sessions, s)
			}
			return nil
		})
	}
	talkTables := slices.DeleteFunc(db.textTables(), func(table string) bool { return table == "message" })
	db.screen = &sqlite.Screen{DB: db.DB, Tables: db.textTables(), Column: "data", Sessions: len(sessions)}
	db.talkScreen = &sqlite.Screen{DB: db.DB, Tables: talkTables, Column: "data", Sessions: len(sessions)}
	return arrange(sessions), err
}

// owned names the rows of a session, and those that the client needs to open their database.
func (db *database) owned() []reader.Table {
	tables := []reader.Table{{Name: "migration"}, {Name: "data_migration"}, {Name: "__drizzle_migrations"}}
	var projects []string
	for _, name := range sessionTableNames {
		tables = append(tables, reader.Table{Name: name, Where: "id = ?1"})
		if db.sessionTables[name].Has("project_id") {
			projects = append(projects, "id IN (SELECT project_id FROM "+name+" WHERE id = ?1)")
		}
	}
	if len(projects) > 0 {
		tables = append(tables, reader.Table{Name: "project", Where: "(" + strings.Join(projects, " OR ") + ")"})
	}
	for _, name := range append(db.textTables(), "todo") {
		tables = append(tables, reader.Table{Name: name, Where: "session_id = ?1"})
	}
	return tables
}

// keys selects a session's rows of message, and then those of session_message.
func (db *database) keys(backward bool) string {
	var queries []string
	direction := ""
	if backward {
		direction = " DESC"
	}
	if db.hasParts {
		order := " ORDER BY time_created" + direction + ", id" + direction
		queries = append(queries, "SELECT rowid, 0 FROM message WHERE session_id = ?1"+order)
	}
	if db.hasInline {
		order := " ORDER BY seq" + direction
		queries = append(queries, "SELECT rowid, 1 FROM session_message WHERE session_id = ?1"+db.pastCopies()+order)
	}
	if backward {
		slices.Reverse(queries)
	}
	for i, query := range queries {
		queries[i] = "SELECT * FROM (" + query + " LIMIT -1)" // without a limit SQLite may drop a subquery's order
	}
	return strings.Join(queries, " UNION ALL ")
}

// pastCopies limits session_message, in a session that has both layouts, to the turns that began
// after the last row of message. The rows before them are copies.
func (db *database) pastCopies() string {
	if !db.hasParts {
		return ""
	}
	return ` AND (NOT EXISTS (SELECT 1 FROM message WHERE session_id = ?1) OR seq >= (
		SELECT min(seq) FROM session_message WHERE session_id = ?1 AND type = 'user'
		AND time_created > (SELECT max(time_created) FROM message WHERE session_id = ?1)))`
}

// compose joins a message to its parts.
func (db *database) compose(tx *sqlite.Tx, row sqlite.Row) (record []byte, err error) {
	message, kind := document{id: row.Text(0), data: row.Text(3)}, row.Text(1)
	var parts []document
	addPart := func(part sqlite.Row) error {
		parts = append(parts, document{id: part.Text(0), data: part.Text(1)})
		return nil
	}
	switch {
	case kind == "":
		err = tx.Each("SELECT id, data FROM part WHERE message_id = ? ORDER BY id", []any{message.id}, addPart)
	case kind == "assistant" && db.hasPartRows:
		const query = "SELECT message_id || '.' || ordinal, data FROM session_part WHERE message_id = ? ORDER BY ordinal"
		err = tx.Each(query, []any{message.id}, addPart)
	}
	if sqlite.IsCorrupt(err) {
		parts, err = append(parts, document{}), nil // it counts as one damaged part
	}
	return compose(message, kind, row.Int(2), parts), err
}

// textTables returns the tables that hold what was said.
func (db *database) textTables() (names []string) {
	if db.hasParts {
		names = append(names, "part", "message")
	}
	if db.hasInline {
		names = append(names, "session_message")
	}
	if db.hasPartRows {
		names = append(names, "session_part")
	}
	return names
}

func (db *database) dataDir() string { return filepath.Dir(db.Path()) }

// sessionRow returns columns of a session's own row, as it is now.
func (db *database) sessionRow(ctx context.Context, s *kit.Session, columns ...string) (sqlite.Row, error) {
	table := placementOf(s).table
	rows, err := db.Rows(ctx, "SELECT "+db.sessionTables[table].Select(columns...)+" FROM "+table+" WHERE id = ?", s.ID)
	if len(rows) == 0 {
		return sqlite.Row{}, cmp.Or(err, reader.ErrNoSession)
	}
	return rows[0], nil
}

func (db *database) revert(ctx context.Context, s *kit.Session) (string, error) {
	row, err := db.sessionRow(ctx, s, "revert")
	return row.Text(0), err
}

func (db *database) matching(ctx context.Context, s *kit.Session, filter reader.Prefilter, visit func(string) error) error {
	_, err := sqlite.Read(ctx, db.DB, func(tx *sqlite.Tx) (none struct{}, err error) {
		tx.SetFilter(filter)
		for _, table := range db.screen.Tables {
			query := "SELECT data FROM " + table + " WHERE session_id = ? AND may_match(data)"
			err = tx.Each(query, []any{s.ID}, func(row sqlite.Row) error { return visit(row.Text(0)) })
			if err != nil {
				break
			}
		}
		return none, err
	})
	return err
}
