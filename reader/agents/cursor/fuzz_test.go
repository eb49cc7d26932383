package cursor

import (
	"fmt"
	"path/filepath"
	"testing"

	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

func FuzzRows(f *testing.F) {
	home := f.TempDir()
	var b blobs
	root := b.list(again, shell, failed)
	store, editor := b.build(f, home, "chat", root, ""), filepath.Join(home, ".config", "Cursor", "User", "globalStorage", "state.vscdb")
	seeds := []string{
		root, shell, failed, `{"name":"Linting","fullConversationHeadersOnly":[{"bubbleId":"a","type":2}]}`,
		`{"type":2,"text":"So","toolFormerData":{"name":"run_terminal_command_v2","params":"{\"command\":\"lint\"}","result":"{\"exitCode\":1}"}}`,
	}
	keys := []string{fmt.Sprintf("%x", b.put(root)), fmt.Sprintf("%x", b.put(shell)), fmt.Sprintf("%x", b.put(failed)), "composerData:c", "bubbleId:c:a"}
	sqlitetest.Build(f, editor, tables)
	sqlitetest.Build(f, editor, "INSERT INTO cursorDiskKV VALUES (?, ?), (?, ?)", keys[3], seeds[3], keys[4], seeds[4])
	readertest.FuzzRows(f, New(), home, func(t *testing.T, which int, content string) {
		if which < 3 {
			sqlitetest.Build(t, store, "UPDATE blobs SET data = ? WHERE id = ?", []byte(content), keys[which])
		} else {
			sqlitetest.Build(t, editor, "UPDATE cursorDiskKV SET value = ? WHERE key = ?", content, keys[which])
		}
	}, seeds...)
}
