package sqlite

import (
	"context"
	"fmt"
	"strings"
)

// MergeScript returns SQL that adds the rows of the database at path to the one that it is run on.
// It changes no row that is there, and adds nothing when it is run again.
func MergeScript(ctx context.Context, path string) (string, error) {
	db := At(path)
	defer db.Close()
	return Read(ctx, db, func(tx *Tx) (string, error) {
		schema, err := tx.schema()
		script := "ATTACH '" + strings.ReplaceAll(path, "'", "''") + "' AS archived;\nBEGIN IMMEDIATE;\n"
		for _, d := range schema {
			if d.kind == "table" && err == nil {
				var statement string
				statement, err = tx.mergeStatement(d.name)
				script += statement
			}
		}
		return script + "COMMIT;\n", err
	})
}

// mergeStatement returns "" for an empty table.
func (tx *Tx) mergeStatement(table string) (string, error) {
	some, err := tx.Rows("SELECT 1 FROM " + Name(table) + " LIMIT 1")
	if len(some) == 0 {
		return "", err
	}
	// A key that only counts rows may be taken by now, so such rows get new ones, and are told apart
	// by their content, as are those with no key.
	const query = `SELECT name, pk > 0, pk > 0 AND lower(name) = 'id' AND upper(type) = 'INTEGER' FROM pragma_table_info(?)`
	info, err := tx.Rows(query, table)
	var columns, equal []string
	hasKey := false
	for _, column := range info {
		if column.Int(2) == 0 {
			name := Name(column.Text(0))
			columns, equal = append(columns, name), append(equal, "present."+name+" IS copy."+name)
			hasKey = hasKey || column.Int(1) != 0
		}
	}
	if len(columns) == 0 {
		return "", err
	}
	statement := fmt.Sprintf("INSERT OR IGNORE INTO main.%[1]s (%[2]s)\n  SELECT %[2]s FROM archived.%[1]s AS copy NOT INDEXED",
		Name(table), strings.Join(columns, ", "))
	if !hasKey {
		statement += fmt.Sprintf("\n  WHERE NOT EXISTS (SELECT 1 FROM main.%s AS present WHERE %s)", Name(table), strings.Join(equal, " AND "))
	}
	return statement + ";\n", err
}
