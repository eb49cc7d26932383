package cursor

import (
	"os"
	"path/filepath"
	"testing"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/readertest"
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
