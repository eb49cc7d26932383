package archive_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

// gooseWorld has two sessions in one database, and returns the Hex ID of the later.
func gooseWorld(t *testing.T) (w *world, database, hexID string) {
	w = newWorld(t, t.TempDir())
	database = filepath.Join(w.home, gooseDatabase)
	sqlitetest.Build(t, database, "PRAGMA journal_mode=WAL;"+gooseSession("20260102_1", 1, 2)+gooseSession("20260102_2", 3, 4)+
		"CREATE TABLE credential (token TEXT); INSERT INTO credential VALUES ('not for copies')")
	w.save()
	for found := range w.catalog().Sessions(t.Context(), catalog.Filter{}) {
		return w, database, found.HexID()
	}
	t.Fatal("no session is listed")
	return nil, "", ""
}

func TestOnlyASessionWhoseRowsChangedIsCopiedAgain(t *testing.T) {
	w, database, _ := gooseWorld(t)
	sqlitetest.Build(t, database, gooseSession("20260102_2", 3, 4, 5))
	w.expect("gone on", "word0003word0004word0005 word0001word0002")
	if summary := w.save(); summary.Updated != 1 || summary.Unchanged != 1 || summary.Files != 1 || len(w.below("sessions")) != 4 {
		t.Errorf("%+v, with %q", summary, w.below("sessions"))
	}
	sqlitetest.Build(t, database, gooseSession("20260102_2", 3))
	w.expect("with rows deleted", "word0003word0004word0005! word0001word0002")
	if summary := w.save(); summary != (archive.Summary{Kept: 1, Unchanged: 1}) {
		t.Errorf("%+v", summary)
	}
}

func TestRowsUnpackAloneAndMergeBack(t *testing.T) {
	w, database, hexID := gooseWorld(t)
	copies, err := w.archive().Copies(t.Context(), hexID)
	readertest.Must(t, err)
	dir := t.TempDir()
	readertest.Must(t, copies[0].Unpack(t.Context(), dir))
	content, err := os.ReadFile(filepath.Join(dir, "sessions", "sessions.db"))
	readertest.Must(t, err)
	for text, want := range map[string]bool{"word0003": true, "2026-01-02 03:04:05": true, "word0001": false, "not for copies": false} {
		if bytes.Contains(content, []byte(text)) != want {
			t.Errorf("%q is in the unpacked database: %v", text, !want)
		}
	}

	// A new session takes the numbers of the deleted rows.
	sqlitetest.Build(t, database, "DELETE FROM sessions WHERE id = '20260102_2';"+
		"DELETE FROM messages WHERE session_id = '20260102_2';"+gooseSession("20260102_3", 7))
	w.expect("deleted", "word0007 *word0003word0004 word0001word0002")
	w.putBack(hexID)
	w.putBack(hexID)
	stores := newWorld(t, w.home)
	stores.expect("merged twice", "word0007 word0003word0004 word0001word0002")

	readertest.Must(t, os.RemoveAll(w.home))
	w.putBack(hexID)
	stores.expect("without a database to merge into", "word0003word0004")
}

func TestADamagedCopyOfRowsIsReportedAndMended(t *testing.T) {
	w, _, hexID := gooseWorld(t)
	paths := w.below("sessions")
	copied := paths[slices.IndexFunc(paths, func(path string) bool { return strings.Contains(path, hexID) && strings.HasSuffix(path, ".db") })]
	spoil(t, copied)
	if verdict := w.verify(); len(verdict.Mended) != 1 || len(verdict.Damaged) != 0 {
		t.Errorf("beside its original: %+v", verdict)
	}
	readertest.Must(t, os.RemoveAll(w.home))
	if w.leavesUnread() {
		t.Error("a sound copy is reported")
	}
	spoil(t, copied)
	if !w.leavesUnread() {
		t.Error("a damaged copy is not reported")
	}
}
