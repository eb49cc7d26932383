package sqlite

import (
	"context"
	"database/sql/driver"
	"io"
	"slices"
	"strings"

	"clew/reader"
)

// A Tx queries one state of a database. It is valid during the Read that made it.
type Tx struct {
	ctx  context.Context
	conn *conn
}

// SetFilter makes the SQL function may_match(value) true only for the text and blobs that filter
// accepts, without copying them. Until then it is always true.
func (tx *Tx) SetFilter(filter reader.Prefilter) { tx.conn.filter = filter }

// Each calls visit for each row of a query, and stops at its first error. The Row is reused, but
// the values taken from it may be kept. visit may run other queries.
func (tx *Tx) Each(query string, args []any, visit func(Row) error) error {
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return err
		}
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	statement, err := tx.conn.prepare(query)
	if err != nil {
		return err
	}
	defer tx.conn.keep(query, statement)
	rows, err := statement.(driver.StmtQueryContext).QueryContext(context.Background(), values)
	if err != nil {
		return err
	}
	defer rows.Close()
	row := Row{names: rows.Columns(), values: make([]driver.Value, len(rows.Columns()))}
	for tx.ctx.Err() == nil {
		if err := rows.Next(row.values); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return tx.ctx.Err()
}

// Rows returns the rows of a query; beside an error, those that came before it.
func (tx *Tx) Rows(query string, args ...any) ([]Row, error) {
	var rows []Row
	err := tx.Each(query, args, func(row Row) error {
		rows = append(rows, Row{names: row.names, values: slices.Clone(row.values)})
		return nil
	})
	return rows, err
}

// Tables returns the names of the tables, in the order in which they were made.
func (tx *Tx) Tables() (names []string, err error) {
	err = tx.Each("SELECT name FROM sqlite_schema WHERE type = 'table'", nil, func(row Row) error {
		names = append(names, row.Text(0))
		return nil
	})
	return names, err
}

// Name returns the name of a table or column as SQL.
func Name(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Columns is the set of a table's columns, in lower case.
type Columns map[string]bool

// Columns returns the columns of a table, and none if there is no such table.
func (tx *Tx) Columns(table string) (Columns, error) {
	columns := Columns{}
	err := tx.Each("SELECT name FROM pragma_table_info(?)", []any{table}, func(row Row) error {
		columns[strings.ToLower(row.Text(0))] = true
		return nil
	})
	return columns, err
}

// Has reports whether all the names are columns.
func (c Columns) Has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !c[name] })
}

// Select returns the names as a list for SELECT, with NULL for those that the table lacks.
func (c Columns) Select(names ...string) string {
	list := slices.Clone(names)
	for i, name := range names {
		if !c[name] {
			list[i] = "NULL AS " + name
		}
	}
	return strings.Join(list, ", ")
}

func (c *conn) prepare(query string) (driver.Stmt, error) {
	if statement, ok := c.prepared[query]; ok {
		delete(c.prepared, query)
		return statement, nil
	}
	return c.raw.Prepare(query)
}

func (c *conn) keep(query string, statement driver.Stmt) {
	const most = 64
	if _, kept := c.prepared[query]; kept || len(c.prepared) == most {
		_ = statement.Close() // its rows have reported any error
		return
	}
	c.prepared[query] = statement
}
