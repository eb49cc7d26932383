package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clew/reader/agents/goose"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

func TestVersionsSortByNumber(t *testing.T) {
	got := slices.SortedFunc(slices.Values([]string{"2.1.10", "10.0", "2.1.9-beta", "2.1.9", "0.177.3"}), byVersion)
	readertest.Same(t, got, []string{"0.177.3", "2.1.9", "2.1.9-beta", "2.1.10", "10.0"})
}

func TestKeysThatMayBeDataAreWithheld(t *testing.T) {
	for _, key := range []string{"parentUuid", "cache_read_input_tokens", "sessionID", "tool-result"} {
		readertest.Same(t, shownKey(key, false), key)
	}
	for _, key := range []string{"", "/srv/file", "file.json", "Makefile", "ACME_TOKEN", "Use the cache?", "call_8841", "42", "имя", "type\x1b"} {
		readertest.Same(t, shownKey(key, false), withheld)
	}
}

func TestDatabase(t *testing.T) {
	home := t.TempDir()
	sqlitetest.Build(t, filepath.Join(home, ".local", "share", "goose", "sessions", "sessions.db"), `
		CREATE TABLE sessions (id TEXT, working_dir TEXT);
		CREATE TABLE messages (session_id TEXT, role TEXT, content_json TEXT, created_timestamp INTEGER);
		CREATE TABLE provider_config (data TEXT);
		INSERT INTO provider_config VALUES ('{"refresh":"quince","cost":1}');
		INSERT INTO sessions VALUES ('quince', '/srv/quince');
		INSERT INTO messages VALUES ('quince', 'user', '[{"type":"text","text":"quince"}]', 1780000000),
			('quince', 'user', '[{"quince', 1780000001), ('quince', 'user', 'quince', 1780000002);`)
	catalog := readertest.Catalog(t, goose.New(), home)
	report := Examine(t.Context(), catalog, Options{Deep: true})[0]
	readertest.Same(t, []int{report.Sessions, report.Contents.Events, report.Contents.Damaged}, []int{1, 1, 2})

	shapes := Schemas(t.Context(), catalog, Options{})[0].Shapes
	readertest.Same(t, shapes[0], Shape{"column messages.content_json", 1, []Field{{"[]", []string{"object"}}, {"[].text", []string{"string"}}, {"[].type", []string{`"text"`}}}})
	if all := fmt.Sprint(shapes); strings.Contains(all, "quince") || strings.Contains(all, "cost") {
		t.Errorf("data, or another table's rows, in %s", all)
	}
}
