package cursor

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/reader/readertest"
	"clew/reader/sqlite"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const tables = `CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB); CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);`

// buildEditor writes chats whose workspaces are recorded in each of the four ways. One of them,
// "plain", has a transcript too.
func buildEditor(t testing.TB, home string) {
	user := filepath.Join(home, ".config", "Cursor", "User")
	workspaces := readertest.WriteHome(t, map[string]string{
		"workspaceStorage/w1/workspace.json": `{"folder":"file:///srv/one"}`,
		"workspaceStorage/w2/workspace.json": `{"workspace":"file:///srv/two/all.code-workspace"}`,
		"workspaceStorage/w3/workspace.json": `{"folder":"file:///c%3A/three"}`,
	})
	if err := os.CopyFS(user, os.DirFS(workspaces)); err != nil {
		t.Fatal(err)
	}
	sqlitetest.Build(t, filepath.Join(user, "workspaceStorage", "w1", "state.vscdb"),
		tables+`INSERT INTO ItemTable VALUES ('composer.composerData', '{"allComposers":[{"composerId":"plain"}]}');`)
	sqlitetest.BuildWAL(t, filepath.Join(user, "globalStorage", "state.vscdb"), tables, `
		CREATE TABLE composerHeaders (isArchived, workspaceId, composerId);
		INSERT INTO composerHeaders VALUES (0, 'w3', 'v3-table');
		INSERT INTO ItemTable VALUES ('composer.composerHeaders', '{"allComposers":[{"composerId":"v3","workspaceIdentifier":{"id":"w2"}}]}');
		INSERT INTO cursorDiskKV VALUES
		('composerData:plain', '{"name":"Linting","text":"unsent","fullConversationHeadersOnly":[{"bubbleId":"z","type":1},{"bubbleId":"gone"},{"bubbleId":"b"},{"bubbleId":"empty"},{"bubbleId":"a"}]}'),
		('bubbleId:plain:z', CAST('{"text":"Lint it."}' AS BLOB)),
		('bubbleId:plain:b', '{"type":2,"text":"Running.","thinking":{"text":"Which linter?"},"modelInfo":{"modelName":"m1"},"tokenCount":{"inputTokens":7,"outputTokens":3}}'),
		('bubbleId:plain:empty', '{"type":2,"text":"","toolFormerData":{"additionalData":{"status":"error"}}}'),
		('bubbleId:plain:a', '{"type":2,"toolFormerData":{"name":"run_terminal_command_v2","rawArgs":"{}","params":"{\"command\":\"lint\"}","result":"{\"output\":\"2 faults\",\"exitCode\":1}"}}'),
		('bubbleId:plain:orphan', '{"type":1,"text":"Taken back."}'),
		('composerData:v3', '{"conversation":[{"type":1,"text":"Two"}]}'),
		('composerData:v3-table', '{"conversation":[{"type":1,"text":"Three"}]}'),
		('composerData:inline', '{"conversation":[{"type":1,"text":"Four","workspaceUris":["file:///srv/four"]}]}'),
		('composerData:draft', '{"text":"unsent","fullConversationHeadersOnly":[]}'),
		('composerData:null', NULL);`)
}

func TestEditorListing(t *testing.T) {
	home := t.TempDir()
	buildEditor(t, home)
	readertest.Same(t, listing(t, home), map[string]string{
		"plain": "Linting in /srv/one", "v3": "Two in /srv/two", "v3-table": "Three in c:/three", "inline": "Four in /srv/four",
	})
}

func TestAnEditChangesOnlyItsOwnChatsDigest(t *testing.T) {
	home := t.TempDir()
	database := filepath.Join(home, ".config", "Cursor", "User", "globalStorage", "state.vscdb")
	digests := func() (all []uint64) {
		for _, id := range []string{"one", "two"} {
			found, err := readertest.Catalog(t, New(), home).Select(t.Context(), id, "")
			readertest.Must(t, err)
			all = append(all, found.Handle.(reader.Digester).Digest(t.Context()))
		}
		return all
	}
	sqlitetest.Build(t, database, tables+`INSERT INTO cursorDiskKV VALUES
		('composerData:one', '{"conversation":[{"type":1,"text":"Plum"}]}'), ('composerData:two', '{"conversation":[{"type":1,"text":"Fig"}]}')`)
	before := digests()
	sqlitetest.Build(t, database, `UPDATE cursorDiskKV SET value = replace(value, 'Plum', 'Pear')`)
	if after := digests(); after[0] == before[0] || after[1] != before[1] || after[1] == 0 {
		t.Errorf("%x became %x", before, after)
	}
}

func TestEditorWinsOverATranscriptInAnotherRoot(t *testing.T) {
	read := open(t, fullHome(t), "plain")
	readertest.Expect(t, read, "user: Lint it.", "thinking: Which linter?", "assistant: Running.", "run_terminal_command_v2 `lint` -> exit 1: 2 faults", "!gap")
	readertest.Same(t, read.Usage, []thread.Usage{{Model: "m1", Input: 7, Output: 3}})
}

func TestBubbleResults(t *testing.T) {
	for data, want := range map[string]*thread.Result{
		`{"name":"x","status":"loading"}`:                                        nil,
		`{"name":"x","result":"{\"n\":1}"}`:                                      {Text: `{"n":1}`},
		`{"name":"x","result":"{\"rejected\":true,\"output\":\"no\"}"}`:          {Text: "no", Error: true},
		`{"status":"failed","error":"{\"clientVisibleErrorMessage\":\"busy\"}"}`: {Text: "busy", Error: true},
		`{"name":"x","status":"error","error":"plain words"}`:                    {Text: "plain words", Error: true},
	} {
		readertest.Same(t, bubbleCall(kit.Parse(data)).Result, want)
	}
}

// buildFamily writes a chat with three subagents, each tied in another way, and three edits.
func buildFamily(t *testing.T) (home, path string) {
	call := func(name, id, params, result string) string {
		return fmt.Sprintf(`{"toolFormerData":{"name":%q,"toolCallId":%q,"params":%q,"result":%q}}`, name, id, params, result)
	}
	edit := func(before, after string) string {
		return call("edit_file_v2", "", `{"relativeWorkspacePath":"a"}`, fmt.Sprintf(`{"beforeContentId":%q,"afterContentId":%q}`, before, after))
	}
	bubbles := []string{
		call("task_v2", "c1", "{}", ""), call("task_v2", "c2", "{}", `{"agentId":"named"}`), call("task_v2", "c3", "{}", ""),
		edit(contentPrefix+"0", contentPrefix+"1"), edit(contentPrefix+"1", contentPrefix+"2"), edit(contentPrefix+"gone", "secret"),
	}
	const said = `"conversation":[{"type":1,"text":"Count"}]`
	rows := map[string]string{
		"composerData:by-call": `{"subagentInfo":{"parentComposerId":"parent","toolCallId":"c1"},` + said + "}",
		"composerData:named":   `{"subagentInfo":{"parentComposerId":"parent"},` + said + "}",
		"composerData:task-c3": "{" + said + "}",
		"composerData:orphan":  `{"subagentInfo":{"parentComposerId":"gone"},` + said + "}",
		contentPrefix + "0":    "", contentPrefix + "1": "one", contentPrefix + "2": "two", "secret": "token",
	}
	var headers []string
	for i, bubble := range bubbles {
		rows[fmt.Sprint("bubbleId:parent:", i)], headers = bubble, append(headers, fmt.Sprintf(`{"bubbleId":"%d"}`, i))
	}
	rows["composerData:parent"] = `{"subagentComposerIds":["task-c3"],"fullConversationHeadersOnly":[` + strings.Join(headers, ",") + "]}"
	return buildRows(t, rows)
}

func buildRows(t *testing.T, rows map[string]string) (home, path string) {
	script := tables + "BEGIN;"
	for key, value := range rows {
		script += fmt.Sprintf("INSERT INTO cursorDiskKV VALUES ('%s', %s);", key, sqlitetest.Quote(value))
	}
	home = t.TempDir()
	path = filepath.Join(home, ".config", "Cursor", "User", "globalStorage", "state.vscdb")
	sqlitetest.Build(t, path, script+"COMMIT;")
	return home, path
}

func TestSubagentsAndEditsOfTheEditor(t *testing.T) {
	home, _ := buildFamily(t)
	readertest.Conform(t, New(), home)
	readertest.Same(t, slices.Sorted(maps.Keys(listing(t, home))), []string{"orphan", "parent"})
	var subagents []string
	var edits []thread.FileOp
	for _, event := range readertest.Events(t, open(t, home, "parent")) {
		subagents, edits = append(subagents, event.Subagent), append(edits, event.Tool.Files...)
	}
	readertest.Same(t, subagents[:3], []string{"by-call", "named", "task-c3"})
	readertest.Same(t, edits, []thread.FileOp{
		{Path: "a", Op: thread.OpWrite, Content: new("one")},
		{Path: "a", Op: thread.OpEdit, Before: new("one"), Replacements: []thread.Replacement{{Old: "one", New: "two"}}},
		{Path: "a", Op: thread.OpEdit},
	})
}

func chatNamed(t *testing.T, path, id string) *chat {
	handles, err := New().Detect(t.Context(), path)
	readertest.Must(t, err)
	return handles[0].(*chat).others.byID[id]
}

func TestAChatOwnsItsRowsAndItsFiles(t *testing.T) {
	_, path := buildFamily(t)
	owned := chatNamed(t, path, "parent").OwnedRows(t.Context(), path)
	readertest.Same(t, owned.IDs, []string{"parent", "by-call", "named", "task-c3"})
	query := "SELECT key FROM cursorDiskKV WHERE key NOT LIKE 'bubbleId:parent:%' AND " + owned.Tables[0].Where + " ORDER BY key"
	rows, err := sqlite.At(path).Rows(t.Context(), query, "parent")
	readertest.Must(t, err)
	var keys []string
	for _, row := range rows {
		keys = append(keys, row.Text(0))
	}
	readertest.Same(t, keys, []string{contentPrefix + "0", contentPrefix + "1", contentPrefix + "2", "composerData:parent"})
}

func TestDigestFollowsOnlyAChatsOwnRows(t *testing.T) {
	_, path := buildFamily(t)
	digestAfter := func(key string) uint64 {
		sqlitetest.Build(t, path, "UPDATE cursorDiskKV SET value = replace(value, 'Count', 'Add up') WHERE key = ?", key)
		return chatNamed(t, path, "parent").Digest(t.Context())
	}
	first, other, own := digestAfter(""), digestAfter("composerData:orphan"), digestAfter("composerData:named")
	readertest.Same(t, []bool{first != 0, other == first, own == first}, []bool{true, true, false})
}

func TestTheNewestChatComesBeforeTheOthersAreRead(t *testing.T) {
	const chats = 300
	rows := map[string]string{}
	for i := range chats { // the time in the chat's own row is that of its last prompt at best
		rows[fmt.Sprint("composerData:", i)] = fmt.Sprintf(`{"lastUpdatedAt":1,"conversation":[{"type":1,"text":"Hi","createdAt":%d}]}`, (i+1)*60_000)
	}
	home, _ := buildRows(t, rows)
	var read atomic.Int64
	work := func(context.Context, *catalog.Session) (int64, bool) { return read.Add(1), true }
	var order []string
	for found := range catalog.Newest(t.Context(), readertest.Catalog(t, New(), home).All(t.Context()), work) {
		order = append(order, found.Location.ID)
		if len(order) == 2 {
			break
		}
	}
	readertest.Same(t, order, []string{"299", "298"})
	if read.Load() == chats {
		t.Error("all chats were read")
	}
}
