package opencode

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"clew/reader/sqlite/sqlitetest"
)

//go:embed testdata/schema.sql
var schema string

const (
	inlineSchema = `CREATE TABLE session_message (id TEXT PRIMARY KEY, session_id TEXT, type TEXT, seq INTEGER, time_created INTEGER, data TEXT);`
	dataFolder   = ".local/share/opencode/"
	user         = `{"role":"user","summary":{"diffs":[]}}`
	assistant    = `{"role":"assistant","modelID":"big","agent":"build"}`
	summary      = `{"role":"assistant","summary":true,"modelID":"small","agent":"compaction"}`
)

// A turn is a message and then its parts, or a type and then its row of session_message.
type turn []string

// session returns the SQL for a session whose Nth message has the id ID.N and the time N+1 seconds.
func session(id string, turns ...turn) string {
	var sql strings.Builder
	fmt.Fprintf(&sql, "INSERT INTO session (id) VALUES ('%s');", id)
	for i, turn := range turns {
		message, at := fmt.Sprintf("%s.%d", id, i), 1000*(i+1)
		if !strings.HasPrefix(turn[0], "{") {
			fmt.Fprintf(&sql, "INSERT INTO session_message VALUES ('%s', '%s', '%s', %d, %d, %s);", message, id, turn[0], i, at, sqlitetest.Quote(turn[1]))
			continue
		}
		fmt.Fprintf(&sql, "INSERT INTO message VALUES ('%s', '%s', %d, %s);", message, id, at, sqlitetest.Quote(turn[0]))
		for j, part := range turn[1:] {
			fmt.Fprintf(&sql, "INSERT INTO part VALUES ('%s.%02d', '%[1]s', '%[3]s', %s);", message, j, id, sqlitetest.Quote(part))
		}
	}
	return sql.String()
}

func homeWith(t testing.TB, sql string) string {
	home := t.TempDir()
	sqlitetest.Build(t, databaseIn(home), "PRAGMA journal_mode=WAL;"+schema+sql)
	return home
}

func databaseIn(home string) string { return filepath.Join(home, dataFolder, "opencode.db") }

func text(said string) string {
	quoted, _ := json.Marshal(said)
	return `{"type":"text","text":` + string(quoted) + `}`
}

func tool(name, input, state string) string {
	return fmt.Sprintf(`{"type":"tool","tool":%q,"callID":"call-%[1]s","state":{"input":%s,%s}}`, name, input, state)
}
