package sqlite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const (
	oldRow = "CREATE TABLE note(text); INSERT INTO note VALUES ('old');"
	newRow = "INSERT INTO note VALUES ('new');"
	inWAL  = "PRAGMA journal_mode=WAL;"
)

func scratch(t *testing.T) *DB {
	db := At(filepath.Join(t.TempDir(), "store.db"))
	t.Cleanup(db.Close)
	return db
}

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	state := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		info, err := entry.Info()
		must(t, err)
		state[entry.Name()] = fmt.Sprintf("%x %v", sha256.Sum256(content), info.ModTime())
	}
	return state
}

func texts(t *testing.T, db *DB, query string, args ...any) string {
	t.Helper()
	rows, err := db.Rows(t.Context(), query, args...)
	must(t, err)
	var all []string
	for _, row := range rows {
		all = append(all, row.Text(0))
	}
	return strings.Join(all, " ")
}

func TestEveryLayoutIsReadAndLeftAlone(t *testing.T) {
	killed := func(t *testing.T, path string) { sqlitetest.BuildWAL(t, path, oldRow, newRow) }
	for name, build := range map[string]func(t *testing.T, path string){
		"rollback journal": func(t *testing.T, path string) { sqlitetest.Build(t, path, oldRow+newRow) },
		"closed client":    func(t *testing.T, path string) { sqlitetest.Build(t, path, inWAL+oldRow+newRow) },
		"killed client":    killed,
		"copied without -shm": func(t *testing.T, path string) {
			killed(t, path)
			must(t, os.Remove(path+"-shm"))
		},
		"empty -shm": func(t *testing.T, path string) {
			killed(t, path)
			must(t, os.Truncate(path+"-shm", 0))
		},
		"empty -wal alone": func(t *testing.T, path string) {
			sqlitetest.Build(t, path, inWAL+oldRow+newRow)
			must(t, os.WriteFile(path+"-wal", nil, 0o600))
		},
		"empty -wal and -shm": func(t *testing.T, path string) {
			sqlitetest.Build(t, path, inWAL+oldRow+newRow)
			must(t, os.WriteFile(path+"-wal", nil, 0o600))
			must(t, os.WriteFile(path+"-shm", make([]byte, 32768), 0o600))
		},
		"link to a killed client's": func(t *testing.T, path string) {
			killed(t, path+".real")
			if err := os.Symlink(path+".real", path); err != nil {
				t.Skip(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			db, temp := scratch(t), t.TempDir()
			build(t, db.Path())
			t.Setenv("TMPDIR", temp)
			t.Setenv("TMP", temp)
			before := snapshot(t, filepath.Dir(db.Path()))
			for range 2 {
				if got := texts(t, db, "SELECT text FROM note"); got != "old new" {
					t.Errorf("read %q", got)
				}
			}
			if left := snapshot(t, temp); len(left) > 0 {
				t.Errorf("temporary files are left: %v", left)
			}
			db.Close()
			if diff := cmp.Diff(before, snapshot(t, filepath.Dir(db.Path()))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOddPath(t *testing.T) {
	db, name := scratch(t), "a b#c%41é.db"
	if runtime.GOOS != "windows" {
		name += "?mode=rw"
	}
	sqlitetest.Build(t, db.Path(), oldRow)
	odd := At(filepath.Join(filepath.Dir(db.Path()), name))
	defer odd.Close()
	must(t, os.Rename(db.Path(), odd.Path()))
	if got := texts(t, odd, "SELECT text FROM note"); got != "old" || !Is(odd.Path()) {
		t.Errorf("read %q", got)
	}
}

func TestWhatIsNoDatabaseIsAnErrorAndLeftAlone(t *testing.T) {
	for name, content := range map[string]map[string]string{
		"missing":           {},
		"text":              {"": strings.Repeat("words ", 200)},
		"cut":               {"": magic + "\x10\x00\x02\x02"},
		"empty with a -wal": {"": "", "-wal": "frames", "-shm": "index"},
		"text with a -wal":  {"": strings.Repeat("words ", 200), "-wal": "frames"},
	} {
		t.Run(name, func(t *testing.T) {
			db, temp := scratch(t), t.TempDir()
			t.Setenv("TMPDIR", temp)
			for suffix, text := range content {
				must(t, os.WriteFile(db.Path()+suffix, []byte(text), 0o600))
			}
			before := snapshot(t, filepath.Dir(db.Path()))
			_, err := db.Rows(t.Context(), "SELECT text FROM note")
			if err == nil || Warning(db.Path(), err).Code != thread.WarnUnreadable || !strings.Contains(err.Error(), db.Path()) {
				t.Errorf("error: %v", err)
			}
			if diff := cmp.Diff(before, snapshot(t, filepath.Dir(db.Path()))); diff != "" || len(snapshot(t, temp)) > 0 {
				t.Errorf("files changed: %s %v", diff, snapshot(t, temp))
			}
		})
	}
}

func TestOnlySelectingIsAllowed(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), oldRow)
	other := sqlitetest.Quote(db.Path() + ".other")
	before := snapshot(t, filepath.Dir(db.Path()))
	for _, statement := range []string{
		newRow, "DELETE FROM note", "DROP TABLE note", "CREATE TEMP TABLE t(x)", "ATTACH " + other + " AS o",
		"VACUUM INTO " + other, "COMMIT; VACUUM INTO " + other, "SELECT 1; ATTACH " + other + " AS o", "ROLLBACK", "BEGIN",
		"PRAGMA journal_mode=WAL", "PRAGMA temp_store=FILE", "SELECT load_extension('x')", "ANALYZE",
	} {
		if _, err := db.Rows(t.Context(), statement); err == nil {
			t.Errorf("%s: no error", statement)
		}
	}
	if diff := cmp.Diff(before, snapshot(t, filepath.Dir(db.Path()))); diff != "" {
		t.Error(diff)
	}
	for query, want := range map[string]string{
		"SELECT group_concat(value) FROM json_each('[1,2]');":              "1,2",
		"SELECT name FROM pragma_table_info('note')":                       "text",
		"SELECT strftime('%Y', 0, 'unixepoch') FROM note WHERE text = ?1 ": "1970",
		"-- nothing": "",
	} {
		if got := texts(t, db, query, "old"); got != want {
			t.Errorf("%s: %q, want %q", query, got, want)
		}
	}
}

func TestCancellingEndsAQueryBetweenRows(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), oldRow)
	for _, wanted := range []int{0, 1} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		_, err := db.Rows(ctx, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n) SELECT i FROM n WHERE i = ?", wanted)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("error: %v", err)
		}
	}
	if got := texts(t, db, "SELECT text FROM note"); got != "old" {
		t.Errorf("afterwards read %q", got)
	}
}

type word string

func (w word) Index(raw []byte) int { return strings.Index(string(raw), string(w)) }

func TestFilterLastsForOneRead(t *testing.T) {
	const query = "SELECT text FROM note WHERE may_match(text)"
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), oldRow+newRow+"INSERT INTO note VALUES (CAST('renew' AS BLOB)), (''), (NULL), ('a'||char(0)||'new')")
	rows, err := Read(t.Context(), db, func(tx *Tx) ([]Row, error) {
		tx.SetFilter(word("new"))
		return tx.Rows(query)
	})
	must(t, err)
	if got := fmt.Sprint(len(rows), rows[0].Text(0), rows[1].Text(0)); got != "3newrenew" {
		t.Errorf("filtered: %s", got)
	}
	if got := texts(t, db, query); !strings.HasPrefix(got, "old new") {
		t.Errorf("unfiltered: %q", got)
	}
}

func TestReadsShareAConnectionUntilTheFileChanges(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), inWAL+oldRow)
	used := map[*conn]bool{}
	for range 100 {
		_, err := Read(t.Context(), db, func(tx *Tx) (Columns, error) {
			used[tx.conn] = true
			return tx.Columns("note")
		})
		must(t, err)
	}
	if len(used) > 2 { // one may have timed out on a stalled machine
		t.Errorf("%d connections", len(used))
	}
	sqlitetest.Build(t, db.Path(), newRow+"CREATE TABLE more(x)")
	if got := texts(t, db, "SELECT text FROM note"); got != "old new" {
		t.Errorf("read %q", got)
	}
}

func TestReadOfAClosedDatabaseIsRepeatedIfAClientWrote(t *testing.T) {
	db, calls := scratch(t), 0
	sqlitetest.Build(t, db.Path(), inWAL+oldRow)
	rows, err := Read(t.Context(), db, func(tx *Tx) ([]Row, error) {
		rows, err := tx.Rows("SELECT text FROM note")
		calls++
		if calls == 1 {
			sqlitetest.Build(t, db.Path(), newRow+"CREATE TABLE more(x)")
		}
		return rows, err
	})
	if err != nil || len(rows) != 2 {
		t.Errorf("%d rows, error %v", len(rows), err)
	}
}

func TestManyDatabasesHoldFewDescriptors(t *testing.T) {
	for range 30 {
		db := scratch(t)
		sqlitetest.Build(t, db.Path(), oldRow)
		texts(t, db, "SELECT text FROM note")
	}
	descriptors.Lock()
	defer descriptors.Unlock()
	if open := len(descriptors.open); open > 10 {
		t.Errorf("%d databases are open", open)
	}
}

func TestRowConverts(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), "CREATE TABLE t(a, b, c, d TIMESTAMP); INSERT INTO t VALUES ('12', 2.5, x'6869', '2026-08-05 10:15:00')")
	rows, err := Read(t.Context(), db, func(tx *Tx) ([]Row, error) {
		columns, err := tx.Columns("t")
		if err != nil || !columns.Has("a", "d") || columns.Has("a", "e") {
			t.Errorf("columns %v, error %v", columns, err)
		}
		return tx.Rows("SELECT " + columns.Select("a", "b", "c", "d", "e") + " FROM t")
	})
	must(t, err)
	r := rows[0]
	got := []any{r.Int(0), r.Float(1), r.Text(r.Index("C")), r.Text(3), r.Value(4), r.Text(r.Index("none"))}
	if diff := cmp.Diff([]any{int64(12), 2.5, "hi", "2026-08-05T10:15:00Z", nil, ""}, got); diff != "" {
		t.Error(diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
