package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"clew/reader/sqlite/sqlitetest"
)

// The schema of a Goose store, with one session.
const oneGooseSession = `CREATE TABLE sessions (id TEXT PRIMARY KEY, working_dir TEXT, description TEXT,
		created_at TIMESTAMP, updated_at TIMESTAMP);
	CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content_json TEXT, created_timestamp INTEGER);
	INSERT INTO sessions VALUES ('20260102_0', '/srv/shop', '', '2026-01-02 03:04:05', '2026-01-02 04:00:00')`

func TestADatabaseIsCachedThoughOpeningItTouchesItsLog(t *testing.T) {
	w := &world{TB: t, home: t.TempDir()}
	path := filepath.Join(w.home, ".local/share/goose/sessions/sessions.db")
	sqlitetest.BuildWAL(t, path, oneGooseSession,
		`INSERT INTO messages VALUES (1, '20260102_0', 'user', '[{"type":"text","text":"quince"}]', 1767323045)`)
	log, written := path+"-wal", time.Now().Add(-time.Hour)
	w.check(os.Chtimes(log, written, written))
	w.build()
	if status := w.status(); status.Current != 1 {
		t.Errorf("after a build: %+v", status)
	}

	before := stampOf(log)
	w.check(os.Chmod(log, 0o640)) // moves the change time for any user, as SQLite's chown does for root
	if stampOf(log) != before {
		t.Error("the log has another stamp, though nothing was written")
	}
	w.check(os.Chtimes(log, written, written.Add(time.Second)))
	if stampOf(log) == before {
		t.Error("the log has the same stamp after a write")
	}
}
