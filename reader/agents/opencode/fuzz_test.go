package opencode

import (
	"testing"

	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

func FuzzRows(f *testing.F) {
	call := tool("edit", `{"filePath":"/n","oldString":"a","newString":"b"}`, `"status":"completed","output":"done","metadata":{"exit":2}`)
	inline := `{"content":[` + text("So") + `]}`
	home := homeWith(f, inlineSchema+session("a", turn{user, text("Why?")}, turn{assistant, call})+session("b", turn{"assistant", inline}))
	updates := []string{
		"message SET data = ? WHERE id = 'a.1'", "part SET data = ? WHERE id = 'a.0.00'", "part SET data = ? WHERE id = 'a.1.00'",
		"session_message SET data = ?", "session SET revert = ?",
	}
	readertest.FuzzRows(f, New(), home, func(t *testing.T, which int, content string) {
		sqlitetest.Build(t, databaseIn(home), "UPDATE "+updates[which], content)
	}, assistant, text("Why?"), call, inline, `{"messageID":"a.1","partID":"a.1.00"}`)
}
