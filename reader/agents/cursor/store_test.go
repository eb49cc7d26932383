package cursor

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

// blobs collects the rows of a store.
type blobs struct{ script string }

func field(number uint64, value string) string {
	return string(binary.AppendUvarint(binary.AppendUvarint(nil, number<<3|2), uint64(len(value)))) + value
}

// put stores a blob and returns its id.
func (b *blobs) put(data string) string {
	id := sha256.Sum256([]byte(data))
	b.script += fmt.Sprintf("INSERT OR IGNORE INTO blobs VALUES ('%x', x'%x');", id, data)
	return string(id[:])
}

func (b *blobs) list(messages ...string) (fields string) {
	for _, message := range messages {
		fields += field(messagesField, b.put(message))
	}
	return fields
}

// build writes a store whose rows are all still in the WAL.
func (b *blobs) build(t testing.TB, home, id, root, moreMeta string) string {
	path := filepath.Join(home, ".cursor", "chats", fmt.Sprintf("%x", md5.Sum([]byte("/srv/my_app"))), id, storeName)
	meta := fmt.Sprintf(`{"agentId":%q,"name":"New Agent","latestRootBlobId":"%x"%s}`, id, b.put(root), moreMeta)
	sqlitetest.BuildWAL(t, path, "CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB); CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);",
		b.script+fmt.Sprintf("INSERT INTO meta VALUES ('0', '%x');", meta))
	return path
}

const (
	system = `{"role":"system","content":"Rules."}`
	again  = `{"role":"user","content":"<user_query>Again.</user_query>"}`
	shell  = `{"role":"assistant","content":[{"type":"reasoning","text":"Try."},{"type":"tool-call","toolCallId":"1","toolName":"Shell","args":{"command":"make"}},{"type":"tool-call","toolCallId":"2","toolName":"Delete","args":{"path":"a"}}]}`
	failed = `{"role":"tool","content":[{"type":"tool-result","toolCallId":"1","toolName":"Shell","result":{},"experimental_content":[{"type":"text","text":"Exit code: 2"}]}]}`
	denied = `{"role":"tool","content":[{"type":"tool-result","toolCallId":"2","toolName":"Delete","result":"Rejected"}],"providerOptions":{"cursor":{"highLevelToolCallResult":{"output":{"rejected":{"reason":"keep it"}}}}}}`
)

var firstTurn = []string{"extra system: Rules.", "user: Again.", "thinking: Try.", "Shell `make` -> exit 2: Exit code: 2", "Delete delete:a -> denied (keep it): Rejected"}

func summary(text string) string {
	return `{"role":"user","content":"[Previous conversation summary]: ` + text + `","providerOptions":{"cursor":{"isSummary":true}}}`
}

// buildCompactedStore gives the chat "log" a store that was compacted twice.
func buildCompactedStore(t testing.TB, home string) string {
	var b blobs
	b.put(`{"role":"user","content":"Rewound."}`)
	first := b.put(b.list(again, shell, denied, failed) + field(summaryField, "One."))
	second := b.list(summary("One."), again) + field(summaryField, "Two.")
	root := b.list(system, summary("Two."), again) + "\x50\x01" + field(archivesField, first) + field(archivesField, second)
	return b.build(t, home, "log", root, "")
}

func TestCompactionsKeepEarlierRefs(t *testing.T) {
	before, after := t.TempDir(), copyOfHome(t)
	var b blobs
	b.build(t, before, "log", b.list(system, again, shell, denied, failed)+field(workspaceField, "file:///srv/a%20b"), "")
	readertest.Expect(t, open(t, before, "log"), firstTurn...)
	readertest.Same(t, listing(t, before), map[string]string{"log": "Again. in /srv/a b"})

	path := buildCompactedStore(t, after)
	for _, home := range []string{after, before} { // in its store, and by its path alone
		readertest.Expect(t, open(t, home, path), append(firstTurn, "compaction: One.", "user: Again.", "compaction: Two.", "user: Again.")...)
	}
}

func TestMissingBlobsCostOnlyThemselves(t *testing.T) {
	home, gone := t.TempDir(), string(make([]byte, sha256.Size))
	var b blobs
	b.build(t, home, "holed", b.list(summary("Kept."))+field(messagesField, gone)+b.list(again)+field(archivesField, gone), "")
	read := open(t, home, "holed")
	readertest.Expect(t, read, "compaction: Kept.", "user: Again.", "!gap")
	readertest.Same(t, []bool{read.Entry(1).Gap, read.Entry(2).Gap}, []bool{true, true})
}

func TestStoreOfASubagent(t *testing.T) {
	home := copyOfHome(t)
	for id, parent := range map[string]string{"child": "log", "orphan": "deleted"} {
		var b blobs
		b.build(t, home, id, b.list(`{"role":"user","content":"Not started."}`), `,"subagentInfo":{"parentAgentId":"`+parent+`"}`)
	}
	rows := listing(t, home)
	readertest.Same(t, []string{rows["child"], rows["orphan"]}, []string{"", "Not started. in /srv/my_app"})
	readertest.Same(t, readertest.Events(t, open(t, home, "log"))[2].Subagent, "child")
}

func TestBrokenStoreGivesWayToTheTranscript(t *testing.T) {
	broken := copyOfHome(t)
	if err := os.CopyFS(broken, os.DirFS(readertest.WriteHome(t, map[string]string{".cursor/chats/0/log/store.db": "not a database"}))); err != nil {
		t.Fatal(err)
	}
	readertest.Expect(t, open(t, broken, "log"), readertest.Brief(t, open(t, home, "log")), "!unreadable")
}

func FuzzFields(f *testing.F) {
	f.Add([]byte(field(1, "abc") + "\x50\x01\x0d1234\x0912345678" + field(13, "")))
	f.Add([]byte("\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, message []byte) {
		fields, _ := fieldsOf(message)
		for number, values := range fields {
			var written string
			for _, value := range values {
				written += field(number, string(value))
			}
			again, whole := fieldsOf([]byte(written))
			readertest.Same(t, again[number], values)
			readertest.Same(t, whole, true)
		}
	})
}
