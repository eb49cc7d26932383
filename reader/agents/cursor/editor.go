package cursor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// An editor is the editor's global database, and the workspaces beside it.
type editor struct {
	db       *sqlite.DB
	screen   *sqlite.Screen
	warn     reader.Warn
	modified time.Time

	// The workspace of each chat, as the global database and as the workspaces' own record it.
	globalOnce, localOnce sync.Once
	global, local         map[string]string
}

// findComposers lists the chats from the index of keys alone: the database is often gigabytes.
func findComposers(ctx context.Context, path string, warn reader.Warn) (found []reader.Handle, err error) {
	e := &editor{db: sqlite.At(path), warn: warn}
	keys, err := sqlite.Read(ctx, e.db, func(tx *sqlite.Tx) ([]sqlite.Row, error) {
		if columns, err := tx.Columns("cursorDiskKV"); !columns.Has("key", "value") {
			return nil, err
		}
		return tx.Rows("SELECT key FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'")
	})
	var file chat
	file.touch(sqlite.Files(path)...)
	e.modified, e.screen = file.modified, screenOf(e.db, len(keys))
	for _, key := range keys {
		c := &chat{id: strings.TrimPrefix(key.Text(0), "composerData:")}
		c.forms[editorForm] = (&composer{editor: e, id: c.id}).form()
		found = append(found, c)
	}
	return found, err
}

func (e *editor) workspaces() string {
	return filepath.Join(e.db.Path(), "..", "..", "workspaceStorage")
}

// directories returns those of all the workspaces.
func (e *editor) directories() (dirs []string) {
	for _, entry := range kit.ReadDir(e.workspaces(), e.warn) {
		dirs = append(dirs, kit.WorkspaceDir(filepath.Join(e.workspaces(), entry.Name()), e.warn))
	}
	return dirs
}

// directoryOf returns that of the workspace which lists a chat, or "".
func (e *editor) directoryOf(ctx context.Context, id string) string {
	ctx = context.WithoutCancel(ctx) // the lists outlive this caller
	e.globalOnce.Do(func() {
		var err error
		e.global, err = sqlite.Read(ctx, e.db, readHeaders)
		if err != nil {
			e.warn(sqlite.Warning(e.db.Path(), err))
		}
	})
	workspace := e.global[id]
	if workspace == "" {
		e.localOnce.Do(func() { e.readWorkspaces(ctx) })
		workspace = e.local[id]
	}
	if workspace != filepath.Base(workspace) || !filepath.IsLocal(workspace) {
		return ""
	}
	return kit.WorkspaceDir(filepath.Join(e.workspaces(), workspace), e.warn)
}

// readHeaders returns the workspace of each chat, as Cursor 3 records it.
func readHeaders(tx *sqlite.Tx) (map[string]string, error) {
	workspaces := map[string]string{}
	listed, err := listedComposers(tx, "composer.composerHeaders")
	for _, header := range listed {
		workspaces[header.Get("composerId").Str] = header.Get("workspaceIdentifier.id").Str
	}
	if columns, failure := tx.Columns("composerHeaders"); err != nil || !columns.Has("composerid", "workspaceid") {
		return workspaces, cmp.Or(err, failure)
	}
	return workspaces, tx.Each("SELECT composerId, workspaceId FROM composerHeaders", nil, func(row sqlite.Row) error {
		workspaces[row.Text(0)] = cmp.Or(row.Text(1), workspaces[row.Text(0)])
		return nil
	})
}

// readWorkspaces learns the workspace of each chat, as Cursor 2 and earlier record it.
func (e *editor) readWorkspaces(ctx context.Context) {
	e.local = map[string]string{}
	for _, entry := range kit.ReadDir(e.workspaces(), e.warn) {
		path := filepath.Join(e.workspaces(), entry.Name(), "state.vscdb")
		if _, err := os.Stat(path); err != nil {
			continue
		}
		listed, err := readOnce(ctx, sqlite.At(path), func(tx *sqlite.Tx) ([]gjson.Result, error) { return listedComposers(tx, "composer.composerData") })
		if err != nil {
			e.warn(sqlite.Warning(path, err))
		}
		for _, header := range listed {
			e.local[header.Get("composerId").Str] = entry.Name()
		}
	}
}

// listedComposers reads one key of ItemTable.
func listedComposers(tx *sqlite.Tx, key string) ([]gjson.Result, error) {
	if columns, err := tx.Columns("ItemTable"); !columns.Has("key", "value") {
		return nil, err
	}
	rows, err := tx.Rows("SELECT value FROM ItemTable WHERE key = ?", key)
	if len(rows) == 0 {
		return nil, err
	}
	return gjson.Get(rows[0].Text(0), "allComposers").Array(), nil
}

// contentPrefix opens the key of each row that holds a whole file.
const contentPrefix = "composer.content."

// addVersions gives an edit the whole file before and after it, which its result names by their keys.
func (e *editor) addVersions(tool *thread.Tool, result kit.Value) {
	if tool.Action != thread.Edit || len(tool.Files) != 1 || tool.Files[0].Op != thread.OpEdit {
		return
	}
	op, keys := &tool.Files[0], embedded(result.Text())
	before, after := e.content(keys.Get("beforeContentId").Str()), e.content(keys.Get("afterContentId").Str())
	switch {
	case after == nil:
		op.Before = before
	case before == nil || *before == "":
		op.Op, op.Content, op.Replacements = thread.OpWrite, after, nil
	default:
		op.Before, op.Replacements = before, []thread.Replacement{{Old: *before, New: *after}}
	}
}

// content returns nil for a file that is gone or cannot be read, which leaves its edit unknown.
func (e *editor) content(key string) *string {
	if !strings.HasPrefix(key, contentPrefix) {
		return nil
	}
	rows, _ := e.db.Rows(context.Background(), "SELECT value FROM cursorDiskKV WHERE key = ? AND value IS NOT NULL", key)
	if len(rows) == 0 {
		return nil
	}
	return new(rows[0].Text(0))
}

// editorTables names the rows of chat ?1: its own, and the files that its edits name. ItemTable is
// left out, since it holds credentials.
func editorTables() []reader.Table {
	member := func(json, path string) string {
		return "CASE WHEN json_valid(" + json + ") THEN json_extract(" + json + ", '" + path + "') END"
	}
	results := "SELECT " + member("CAST(value AS TEXT)", "$.toolFormerData.result") + " AS result FROM cursorDiskKV WHERE " + ownRows
	files := "SELECT " + member("result", "$.beforeContentId") + " FROM (" + results + ") UNION " +
		"SELECT " + member("result", "$.afterContentId") + " FROM (" + results + ")"
	return []reader.Table{
		{Name: "cursorDiskKV", Where: "(" + ownRows + " OR key IN (" + files + ") AND substr(key, 1, 17) = '" + contentPrefix + "')"},
		{Name: "composerHeaders", Where: "composerId = ?1"},
	}
}
