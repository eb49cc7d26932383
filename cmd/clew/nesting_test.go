package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"clew/reader/sqlite/sqlitetest"
)

// deepJSON would overflow the stack that readDeeply allows, if anything recursed through it.
var deepJSON = strings.Repeat("[", 50_000) + strings.Repeat("]", 50_000)

// readDeeply expects every thread of a home to be searched and printed without a fault.
func readDeeply(t *testing.T, home string) {
	defer debug.SetMaxStack(debug.SetMaxStack(4 << 20))
	found := clewIn(home, surveys[everyEvent]...)
	said, seen := found.stderr, map[string]bool{}
	for _, address := range hexIDs.FindAllString(found.stdout, -1) {
		if !seen[address] {
			seen[address] = true
			said += clewIn(home, "read", address, "--extra", "--results").stderr + clewIn(home, "export", address, "-f", "json").stderr
		}
	}
	if strings.Contains(said, "a fault in clew") {
		t.Error(said)
	}
}

// No check of a record's depth sees the JSON that clients keep inside its strings.
func TestDeepNestingInsideStrings(t *testing.T) {
	texts := regexp.MustCompile(`"(arguments|input|output|result|content|text|CommandLine|params)": ?"(?:[^"\\]|\\.)*"`)
	eachHome(t, func(t *testing.T, home string) {
		for _, path := range pathsIn(t, home) {
			if content, err := os.ReadFile(path); err == nil && strings.HasPrefix(filepath.Ext(path), ".json") {
				succeed(t, os.WriteFile(path, texts.ReplaceAll(content, []byte(`"$1":"{\"a\":`+deepJSON+`}"`)), 0o600))
			}
		}
		readDeeply(t, home)
	})
}

func TestDeepNestingInRows(t *testing.T) {
	for _, c := range []struct{ database, update string }{
		{".local/share/opencode/opencode.db", "part SET data = ? WHERE id = 'prt_2'"},
		{".local/share/opencode/opencode.db", "message SET data = ? WHERE id = 'msg_2'"},
		{".local/share/goose/sessions/sessions.db", "messages SET content_json = '[' || ? || ']' WHERE id = 2"},
		{".config/Cursor/User/globalStorage/state.vscdb", "cursorDiskKV SET value = ? WHERE key = 'bubbleId:gate:b'"},
	} {
		home := t.TempDir()
		buildDatabases(t, home)
		sqlitetest.Build(t, filepath.Join(home, c.database), "UPDATE "+c.update, `{"type":"text","text":`+deepJSON+`}`)
		readDeeply(t, home)
		if got := clewIn(home, surveys[everyEvent]...); !strings.Contains(got.stderr, "Warning:") {
			t.Errorf("%s: no warning", c.update)
		}
	}
}
