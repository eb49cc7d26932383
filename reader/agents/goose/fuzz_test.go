package goose

import (
	"path/filepath"
	"testing"

	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

func FuzzRows(f *testing.F) {
	home := f.TempDir()
	path := filepath.Join(home, folder, databaseName)
	call, result := request("a", "shell", `{"command":"ls"}`), response("a", exited+"2", `,"isError":true`)
	sqlitetest.Build(f, path, schema+session("s", "user "+text("Why?"), "assistant "+call, "user "+result))
	updates := []string{
		"messages SET content_json = ? WHERE id = 2", "messages SET content_json = ? WHERE id = 3",
		"messages SET metadata_json = ? WHERE id = 1", "sessions SET model_config_json = ?",
	}
	readertest.FuzzRows(f, New(), home, func(t *testing.T, which int, content string) {
		sqlitetest.Build(t, path, "UPDATE "+updates[which], content)
	}, "["+call+"]", "["+result+"]", `{"userVisible":true}`, `{"model_name":"big"}`)
}
