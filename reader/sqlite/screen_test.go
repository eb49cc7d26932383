package sqlite

import (
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"testing"

	"clew/reader/sqlite/sqlitetest"
)

type countingFilter struct {
	word
	rows atomic.Int64
}

func (f *countingFilter) Index(raw []byte) int {
	f.rows.Add(1)
	return f.word.Index(raw)
}

func TestScreenAgreesWithAQueryForEachSession(t *testing.T) {
	const sessions, rows = 100, 1000
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), `CREATE TABLE said(session_id, data); CREATE TABLE unused(session_id, data);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 1000)
		INSERT INTO said(rowid, session_id, data) SELECT 3*i, 's' || (i % 100), '<' || i || '>' FROM n`)
	screen := &Screen{DB: db, Tables: []string{"said", "unused"}, Column: "data", Sessions: sessions}
	for _, w := range []word{"<1>", "<1000>", "<50", "7>", "none"} {
		filter := &countingFilter{word: w}
		if screen.RulesOut(t.Context(), filter, "s0") || filter.rows.Load() > 0 {
			t.Errorf("%s: one session started a pass", w)
		}
		for range sessions / 4 {
			screen.RulesOut(t.Context(), filter, "s0")
		}
		for i := range sessions {
			id := fmt.Sprint("s", i)
			want := texts(t, db, "SELECT data FROM said WHERE session_id = ? AND instr(data, ?)", id, string(w)) == ""
			if got := screen.RulesOut(t.Context(), filter, "absent", id); got != want {
				t.Errorf("%s in %s: ruled out %v", w, id, got)
			}
		}
		if tested := filter.rows.Load(); tested != rows {
			t.Errorf("%s: %d rows were tested", w, tested)
		}
	}
}

type truncating string

func (path truncating) Index([]byte) int {
	_ = os.Truncate(string(path), 0)
	return -1
}

func TestScreenSurvivesTruncation(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be truncated")
	}
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), inWAL+`CREATE TABLE said(session_id, data);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 1000) INSERT INTO said SELECT 's', hex(randomblob(200)) FROM n`)
	screen := &Screen{DB: db, Tables: []string{"said"}, Column: "data"}
	for range 10 {
		if screen.RulesOut(t.Context(), truncating(db.Path()), "s") {
			t.Error("ruled out")
		}
	}
	if Is(db.Path()) {
		t.Error("the pass never ran")
	}
}

func TestScreenThatFailsRulesOutNothing(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), oldRow)
	screen := &Screen{DB: db, Tables: []string{"note"}, Column: "text"}
	for range 10 {
		if screen.RulesOut(t.Context(), word("x"), "s") {
			t.Error("ruled out")
		}
	}
}
