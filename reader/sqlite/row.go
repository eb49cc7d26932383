package sqlite

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Row is one result of a query. Any column can hold any type in SQLite, so the methods convert,
// and return zero for NULL, for what does not convert and for a column that does not exist.
type Row struct {
	names  []string
	values []driver.Value
}

// Names returns the names of the columns.
func (r Row) Names() []string { return r.names }

// Index returns the position of the named column, whatever its case, or -1.
func (r Row) Index(name string) int {
	return slices.IndexFunc(r.names, func(column string) bool { return strings.EqualFold(column, name) })
}

// Value returns nil, an int64, a float64, a string or a []byte; or a time.Time for the text of a
// time in a column that is declared DATE, DATETIME or TIMESTAMP.
func (r Row) Value(column int) any {
	if column < 0 || column >= len(r.values) {
		return nil
	}
	return r.values[column]
}

// Text returns a column as text, and a time.Time in RFC 3339.
func (r Row) Text(column int) string {
	switch value := r.Value(column).(type) {
	case nil:
		return ""
	case string:
		return value
	case []byte:
		return string(value)
	case time.Time:
		return value.Format(time.RFC3339Nano)
	default:
		return fmt.Sprint(value)
	}
}

// Bytes returns a column as bytes.
func (r Row) Bytes(column int) []byte {
	if blob, ok := r.Value(column).([]byte); ok {
		return blob
	}
	return []byte(r.Text(column))
}

// Int returns a column as an integer.
func (r Row) Int(column int) int64 {
	if value, ok := r.Value(column).(int64); ok {
		return value
	}
	return int64(r.Float(column))
}

// Float returns a column as a number.
func (r Row) Float(column int) float64 {
	switch value := r.Value(column).(type) {
	case nil:
		return 0
	case float64:
		return value
	case int64:
		return float64(value)
	}
	value, _ := strconv.ParseFloat(r.Text(column), 64)
	return value
}
