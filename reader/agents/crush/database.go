package crush

import (
	"strings"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// listSessions returns the sessions that have messages, and none for another program's database.
func listSessions(db *sqlite.DB, tx *sqlite.Tx) (sessions []*kit.Session, err error) {
	columns, err := tx.Columns("messages")
	if err != nil || !columns.Has("id", "session_id", "role", "parts", "created_at", "finished_at") {
		return nil, err
	}
	const ofSession = "SELECT rowid FROM messages WHERE session_id = ?1 ORDER BY rowid"
	message := "SELECT * FROM (SELECT " + columns.Select("id", "role", "parts", "model", "created_at", "is_summary_message") +
		" FROM messages WHERE rowid = ?1)"
	rows := &kit.Rows{
		DB: db, Keys: ofSession, Backward: ofSession + " DESC", Row: []string{message}, JSON: []string{"parts"},
		Screen: &sqlite.Screen{DB: db, Tables: []string{"messages"}, Column: "parts"},
		Owned:  []reader.Table{{Name: "sessions", Where: "id = ?1"}, {Name: "messages", Where: "session_id = ?1"}},
	}
	format := &kit.Format{Decode: decodeRow, Fix: addCost, Tools: &toolNames}

	const query = "SELECT id, parent_session_id, title, cost, created_at, updated_at FROM sessions" +
		" WHERE EXISTS (SELECT 1 FROM messages WHERE session_id = sessions.id) ORDER BY rowid"
	err = tx.Each(query, nil, func(r sqlite.Row) error {
		s := &kit.Session{
			ID: r.Text(0), Parent: r.Text(1), Modified: kit.FromMillis(r.Int(5) * 1000), Records: rows, Format: format,
			Known: thread.Session{Cost: r.Float(3), Created: kit.FromMillis(r.Int(4) * 1000)},
		}
		_, s.Subagent.ToolUseID, _ = strings.Cut(s.ID, "$$")
		if title := r.Text(2); title != "Untitled Session" {
			s.Known.Title = title
		}
		if s.ID != "title-"+s.Parent { // that one only made the title
			sessions = append(sessions, s)
		}
		return nil
	})
	rows.Screen.Sessions = len(sessions)
	return sessions, err
}

// addCost adds the cost of a session, which includes that of its subagents.
func addCost(sk *kit.Skeleton) error {
	if s := sk.Session; sk.WithUsage && s.Parent == "" && s.Known.Cost > 0 {
		sk.AddUsage(thread.Usage{Time: s.Modified, Cost: s.Known.Cost})
	}
	return nil
}
