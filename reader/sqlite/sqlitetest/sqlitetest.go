// Package sqlitetest builds databases for tests from SQL text.
package sqlitetest

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver
)

// Build runs a script on the database at path, which is created with its folder if need be, and
// closes it. A script that starts with "PRAGMA journal_mode=WAL;" leaves what a closed client does.
func Build(t testing.TB, path, script string, args ...any) {
	t.Helper()
	db := open(t, path)
	_, err := db.Exec(script, args...)
	must(t, err)
	must(t, db.Close())
}

// BuildWAL leaves at path what a killed client does: the rows of the first script in the database,
// those of the second only in its -wal, and a -shm.
func BuildWAL(t testing.TB, path, settled, pending string) {
	t.Helper()
	running := filepath.Join(t.TempDir(), "running.db")
	db := open(t, running)
	for _, script := range []string{"PRAGMA journal_mode=WAL", settled, "PRAGMA wal_checkpoint(TRUNCATE); PRAGMA wal_autocheckpoint=0", pending} {
		_, err := db.Exec(script)
		must(t, err)
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	for _, suffix := range []string{"", "-wal", "-shm"} {
		content, err := os.ReadFile(running + suffix)
		must(t, err)
		must(t, os.WriteFile(path+suffix, content, 0o600))
	}
	must(t, db.Close())
}

// Quote returns text as an SQL literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func open(t testing.TB, path string) *sql.DB {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)")
	must(t, err)
	db.SetMaxOpenConns(1)
	return db
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
