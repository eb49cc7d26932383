package goose

import (
	"context"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// A database knows its schema as it was when it was listed.
type database struct {
	*sqlite.DB
	sessions, messages, ledger sqlite.Columns
}

// listSessions returns all the sessions that have messages.
func listSessions(file *sqlite.DB, tx *sqlite.Tx) (sessions []*kit.Session, err error) {
	db := &database{DB: file}
	tables := map[string]*sqlite.Columns{"sessions": &db.sessions, "messages": &db.messages, "usage_ledger": &db.ledger}
	for table, columns := range tables {
		*columns, err = tx.Columns(table)
		if err != nil {
			return nil, err
		}
	}
	if !db.sessions.Has("id", "working_dir") || !db.messages.Has("session_id", "role", "content_json", "created_timestamp") {
		return nil, nil
	}
	// The names are those of a line of the older files.
	message := "SELECT message_id AS id, role, created_timestamp AS created, content_json AS content, metadata_json AS metadata" +
		" FROM (SELECT " + db.messages.Select("message_id", "role", "created_timestamp", "content_json", "metadata_json") +
		" FROM messages WHERE rowid = ?1)"
	rows := &kit.Rows{
		DB: file, Keys: "SELECT rowid FROM messages WHERE session_id = ?1 ORDER BY rowid", SortBy: "created",
		Row: []string{message}, JSON: []string{"content", "metadata"},
		Screen: &sqlite.Screen{DB: file, Tables: []string{"messages"}, Column: "content_json"},
		Owned: []reader.Table{
			{Name: "schema_version"},
			{Name: "sessions", Where: "id = ?1"},
			{Name: "messages", Where: "session_id = ?1"},
			{Name: "usage_ledger", Where: "session_id = ?1"},
		},
	}
	format := &kit.Format{
		Decode: decodeRow, Fix: db.fix, Tools: &toolNames, MayAssemble: mayHoldRun,
		Describe: db.describe, HeadOnly: true, Task: taskOf,
	}

	columns := db.sessions.Select("id", "session_type", "parent_session_id", "created_at", "updated_at",
		"working_dir", "name", "description", "model_config_json", "goose_mode", "accumulated_cost")
	query := "SELECT " + columns + " FROM sessions" +
		" WHERE EXISTS (SELECT 1 FROM messages WHERE session_id = sessions.id) ORDER BY rowid"
	err = tx.Each(query, nil, func(r sqlite.Row) error {
		id, kind, created := r.Text(0), r.Text(1), parseTime(r.Text(3))
		s := &kit.Session{
			ID: id, Key: keyOf(id, created), Modified: parseTime(r.Text(4)), Records: rows, Format: format,
			Unlisted: kind == "hidden" || kind == "sub_agent",
			Known: thread.Session{
				Project: r.Text(5), Title: title(r.Text(6), r.Text(7)), Created: created,
				Model: gjson.Get(r.Text(8), "model_name").Str, Mode: r.Text(9), Cost: r.Float(10),
			},
		}
		if kind == "sub_agent" {
			s.Parent = r.Text(2)
		}
		sessions = append(sessions, s)
		return nil
	})
	rows.Screen.Sessions = len(sessions)
	return sessions, err
}

func (db *database) describe(ctx context.Context, s *kit.Session, d *kit.Description) error {
	last, err := db.Rows(ctx, "SELECT created_timestamp FROM messages WHERE session_id = ?1 ORDER BY rowid DESC LIMIT 1", s.ID)
	if len(last) > 0 {
		d.LastActivity = parseTime(last[0].Text(0))
	}
	d.Empty = false
	if sqlite.IsCorrupt(err) {
		return nil // opening the session reports it
	}
	return err
}

func decodeRow(message kit.Value, out *kit.Out) {
	if !message.Get("content").IsArray() {
		out.Damaged()
		return
	}
	decodeMessage(message, out)
	if metadata := message.Get("metadata"); metadata.Get("usage").IsObject() {
		out.Usage(func() thread.Usage { return usageOfReply(metadata) })
	}
}

func (db *database) fix(sk *kit.Skeleton) error {
	findCompactions(sk.Items)
	if sk.WithUsage {
		return db.fixUsage(sk)
	}
	return nil
}

func taskOf(call *thread.Event) string { return instructions(gjson.ParseBytes(call.Tool.Input)) }
