package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"clew/reader"
)

// A definition is a table, index, view or trigger, with the statement that makes it.
type definition struct{ kind, name, table, sql string }

// schema leaves out SQLite's own tables, and virtual ones with all that belongs to them.
func (tx *Tx) schema() (all []definition, err error) {
	const query = `SELECT type, name, tbl_name, sql FROM sqlite_schema
		WHERE sql LIKE 'CREATE %' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY rowid`
	var virtual []string
	err = tx.Each(query, nil, func(row Row) error {
		d := definition{row.Text(0), row.Text(1), row.Text(2), row.Text(3)}
		if strings.HasPrefix(strings.ToUpper(d.sql), "CREATE VIRTUAL") {
			virtual = append(virtual, d.name)
		}
		all = append(all, d)
		return nil
	})
	return slices.DeleteFunc(all, func(d definition) bool {
		return slices.ContainsFunc(virtual, func(name string) bool { return strings.Contains(d.sql, name) })
	}), err
}

// eachOwned visits the rows of one table that belong to a session, and gives the names of their
// columns. A row that several of its ids select is visited for each.
func (tx *Tx) eachOwned(table reader.Table, ids []string, visit func(columns []string, values []any) error) error {
	info, err := tx.Rows("SELECT name FROM pragma_table_info(?)", table.Name)
	if len(info) == 0 {
		return err
	}
	var columns []string
	if _, err := tx.Rows("SELECT rowid FROM " + Name(table.Name) + " LIMIT 0"); err == nil {
		columns = append(columns, "rowid") // readers order by it
	}
	for _, column := range info {
		columns = append(columns, Name(column.Text(0)))
	}
	// The plus hides a column's declared type, by which the driver would turn text into a time.
	query := "SELECT +" + strings.Join(columns, ", +") + " FROM " + Name(table.Name)
	values := make([]any, len(columns))
	visitRow := func(row Row) error {
		for i := range values {
			values[i] = row.Value(i)
		}
		return visit(columns, values)
	}
	if table.Where == "" {
		return tx.Each(query, nil, visitRow)
	}
	for _, id := range ids {
		if err := tx.Each(query+" WHERE "+table.Where, []any{id}, visitRow); err != nil {
			return err
		}
	}
	return nil
}

func writeRow(to io.Writer, values []any) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			_, _ = fmt.Fprintf(to, "t%d:%s", len(value), value)
		case []byte:
			_, _ = fmt.Fprintf(to, "b%d:%s", len(value), value)
		default:
			_, _ = fmt.Fprintf(to, "%v;", value)
		}
	}
}

// Checksum returns a number that changes when a session's rows do. It is never 0.
func (db *DB) Checksum(ctx context.Context, owned reader.Rows) (uint32, error) {
	return Read(ctx, db, func(tx *Tx) (uint32, error) {
		sum := crc32.NewIEEE()
		for _, table := range owned.Tables {
			err := tx.eachOwned(table, owned.IDs, func(_ []string, values []any) error {
				writeRow(sum, values)
				return nil
			})
			if err != nil {
				return 0, err
			}
		}
		return max(sum.Sum32(), 1), nil
	})
}

// Extract fills the empty file at path with the database's schema and one session's rows, and
// returns their Checksum. The caller syncs the file.
func (db *DB) Extract(ctx context.Context, owned reader.Rows, path string) (checksum uint32, err error) {
	// Small pages, since most tables and indexes stay empty.
	const options = "_pragma=page_size(1024)&_pragma=journal_mode(memory)&_pragma=synchronous(off)"
	useDescriptorLocks()
	target, err := sql.Open("sqlite", uri(path, options))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	target.SetMaxOpenConns(1)
	var writing *sql.Tx
	discard := func() {
		if writing != nil {
			_ = writing.Rollback() // it fails only after a commit
		}
	}
	defer discard()
	checksum, err = Read(ctx, db, func(tx *Tx) (_ uint32, err error) {
		discard() // an attempt that a writer got in the way of
		writing, err = target.BeginTx(ctx, nil)
		if err != nil {
			return 0, &WriteError{err.Error()}
		}
		return tx.copyOwned(owned, writing)
	})
	if err != nil {
		return 0, err
	}
	if err := writing.Commit(); err != nil {
		return 0, &WriteError{err.Error()}
	}
	return checksum, nil
}

// A WriteError is trouble with the database that Extract makes, and not with the one that it reads.
type WriteError struct{ cause string }

func (e *WriteError) Error() string { return e.cause }

func (tx *Tx) copyOwned(owned reader.Rows, target *sql.Tx) (checksum uint32, err error) {
	schema, err := tx.schema()
	if err != nil {
		return 0, err
	}
	// What cannot be made, for want of the client's own functions, is missed only if rows are due in it.
	define := func(kinds ...string) {
		for _, d := range schema {
			if slices.Contains(kinds, d.kind) && isOneStatement(d) {
				_, _ = target.Exec(d.sql)
			}
		}
	}
	define("table", "index")
	sum := crc32.NewIEEE()
	for _, table := range owned.Tables {
		err := tx.eachOwned(table, owned.IDs, func(columns []string, values []any) error {
			writeRow(sum, values)
			insert := fmt.Sprintf("INSERT OR IGNORE INTO %s (%s) VALUES (?%s)",
				Name(table.Name), strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1))
			if _, err := target.Exec(insert, values...); err != nil {
				return &WriteError{err.Error()}
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	define("view", "trigger")
	return max(sum.Sum32(), 1), nil
}

// isOneStatement guards against a schema that was edited to hold more than definitions. SQLite reads
// only the first statement of each, but the driver would run them all. A trigger's body has several,
// and ends at the first END that follows one.
func isOneStatement(d definition) bool {
	statements := strings.Split(withoutQuoted(d.sql), ";")
	if d.kind != "trigger" {
		return len(statements) == 1
	}
	isEnd := func(statement string) bool { return strings.EqualFold(strings.TrimSpace(statement), "END") }
	return slices.IndexFunc(statements, isEnd) == len(statements)-1
}

// withoutQuoted drops the strings, quoted names and comments of some SQL.
func withoutQuoted(text string) string {
	pairs := [][2]string{{"'", "'"}, {`"`, `"`}, {"`", "`"}, {"[", "]"}, {"--", "\n"}, {"/*", "*/"}}
	var bare strings.Builder
	for text != "" {
		i := slices.IndexFunc(pairs, func(pair [2]string) bool { return strings.HasPrefix(text, pair[0]) })
		if i < 0 {
			bare.WriteByte(text[0])
			text = text[1:]
			continue
		}
		bare.WriteByte(' ')
		_, text, _ = strings.Cut(text[len(pairs[i][0]):], pairs[i][1])
	}
	return bare.String()
}
