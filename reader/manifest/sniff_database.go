package manifest

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

const sniffedRows = 20

// A table is sniffed one column at a time, so that only columns with a likely name are ever read.
type table struct {
	tx      *sqlite.Tx
	name    string
	columns []string
}

// sniffDatabase drafts a manifest for the first table that looks like one of sessions.
func sniffDatabase(ctx context.Context, root, path string) *Manifest {
	if !sqlite.Is(path) {
		return nil
	}
	db := sqlite.At(path)
	defer db.Close()
	queries, _ := sqlite.Read(ctx, db, func(tx *sqlite.Tx) (*Queries, error) { // what cannot be read is no find
		tables, err := tablesOf(tx)
		for _, t := range tables {
			if !t.isNamed("session", "conversation", "thread", "chat") || t.isNamed("message") {
				continue
			}
			if q := t.sessions(); q != nil {
				for _, other := range tables {
					if q.Text == "" && other.name != t.name && other.isNamed("message", "turn", "event", "entr", "histor") {
						q.Text = other.messages(q.TimeUnit)
					}
				}
				return q, nil
			}
		}
		return nil, err
	})
	if queries == nil {
		return nil
	}
	queries.File = filepath.ToSlash(thread.Relative(path, root))
	return &Manifest{Format: formatSQLite, SQLite: queries}
}

func tablesOf(tx *sqlite.Tx) (tables []table, err error) {
	names, err := tx.Tables()
	for _, name := range names {
		t := table{tx: tx, name: name}
		rows, _ := tx.Rows("SELECT name FROM pragma_table_info(?)", name) // a virtual table may lack its module
		for _, row := range rows {
			t.columns = append(t.columns, row.Text(0))
		}
		tables = append(tables, t)
	}
	return tables, err
}

func (t table) isNamed(parts ...string) bool {
	return kit.ContainsAny(strings.ToLower(t.name), parts...)
}

func (t table) values(expression string) []sqlite.Row {
	rows, _ := t.tx.Rows("SELECT "+expression+" FROM "+sqlite.Name(t.name)+" LIMIT ?", sniffedRows)
	return rows
}

// column returns, quoted, the first of names that the table has, in any case and with or without
// underscores, and in which some value fits. fits may be nil.
func (t table) column(names []string, fits func(sqlite.Row) bool) string {
	bare := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	for _, name := range names {
		for _, column := range t.columns {
			if bare(column) == bare(name) && (fits == nil || slices.ContainsFunc(t.values(sqlite.Name(column)), fits)) {
				return sqlite.Name(column)
			}
		}
	}
	return ""
}

// timeColumn returns a column of times in a unit, or with "" in any, and their unit.
func (t table) timeColumn(names []string, unit timeUnit) (column string, found timeUnit) {
	column = t.column(names, func(r sqlite.Row) bool {
		if _, isDate := r.Value(0).(time.Time); isDate {
			found = iso
		} else {
			found = believableUnit(func(unit timeUnit) time.Time { return unit.ofSQL(r.Value(0)) })
		}
		return found != "" && found == cmp.Or(unit, found)
	})
	return column, cmp.Or(unit, found)
}

var sessionKeys = []string{"session_id", "conversation_id", "thread_id", "chat_id", "session", "conversation", "thread", "chat"}

func (t table) sessions() *Queries {
	id := t.column(slices.Concat([]string{"id", "uuid"}, sessionKeys), nil)
	if at := slices.IndexFunc(t.columns, func(name string) bool { return strings.HasSuffix(name, "_id") }); id == "" && at >= 0 {
		id = sqlite.Name(t.columns[at])
	}
	cwd := t.column(cwdNames, func(r sqlite.Row) bool { return thread.IsAbs(r.Text(0)) })
	started, unit := t.timeColumn(timeNames, "")
	ended, unit := t.timeColumn([]string{"updated_at", "updated", "time_updated", "ended_at", "last_activity", "modified_at"}, unit)
	if id == "" || cwd == "" || started+ended == "" {
		return nil
	}
	title := t.column([]string{"title", "summary", "preview", "name"}, nil)
	query := t.selecting("CAST("+id+" AS TEXT)", "id", cwd, "cwd", title, "title", started, "started_at", ended, "ended_at")
	return &Queries{TimeUnit: unit, Sessions: query}
}

// messages returns the text query, or "" if the table is not one of messages.
func (t table) messages(unit timeUnit) string {
	session := t.column(sessionKeys, nil)
	role := t.column(roleNames, func(r sqlite.Row) bool { return speakerNamed(r.Text(0)) != thread.NoRole })
	text := t.column(textNames, func(r sqlite.Row) bool { return r.Text(0) != "" })
	if session == "" || role == "" || text == "" {
		return ""
	}
	renamed := ""
	rows, _ := t.tx.Rows("SELECT DISTINCT "+role+" FROM "+sqlite.Name(t.name)+" LIMIT ?", sniffedRows)
	for _, r := range rows {
		if speaker := speakerNamed(r.Text(0)); speaker != thread.NoRole && speaker.String() != r.Text(0) {
			renamed += " WHEN '" + r.Text(0) + "' THEN '" + speaker.String() + "'"
		}
	}
	if renamed != "" {
		role = "CASE " + role + renamed + " ELSE " + role + " END"
	}
	at, _ := t.timeColumn(timeNames, unit)
	id := "?1"
	if slices.ContainsFunc(t.values("typeof("+session+")"), func(r sqlite.Row) bool { return r.Text(0) == "integer" }) {
		id = "CAST(?1 AS INTEGER)"
	}
	sql := t.selecting(role, "role", text, "text", at, "time") + " WHERE " + session + " = " + id
	if len(t.values("rowid")) > 0 {
		return sql + " ORDER BY rowid"
	}
	return sql
}

// selecting takes expressions, each followed by its name, and leaves out the empty ones.
func (t table) selecting(pairs ...string) string {
	var list []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0] != "" {
			list = append(list, pair[0]+" AS "+pair[1])
		}
	}
	return "SELECT " + strings.Join(list, ", ") + " FROM " + sqlite.Name(t.name)
}
