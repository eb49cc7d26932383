package agents

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

// Several clients write records that look alike, as Qwen Code's do Claude Code's.
func TestATranscriptIsFirstDetectedByItsOwnSource(t *testing.T) {
	homes, err := filepath.Glob("*/testdata/home")
	readertest.Must(t, err)
	tried := 0
	for _, home := range append(homes, "../../testdata/demo") {
		for _, owner := range Builtin() {
			for _, session := range readertest.Listed(t, owner, home) {
				detects := func(source reader.Source) bool {
					handles, _ := source.Detect(t.Context(), session.Transcript)
					return len(handles) > 0
				}
				if first := slices.IndexFunc(Builtin(), detects); first >= 0 {
					tried++
					readertest.Same(t, session.Transcript+": "+Builtin()[first].Name(), session.Transcript+": "+owner.Name())
				}
			}
		}
	}
	if tried < len(homes) {
		t.Errorf("only %d transcripts of %d homes were detected", tried, len(homes))
	}
}

// A novelty is a session with one prompt and then records of a type that no reader knows.
type novelty struct {
	source, path           string
	opening, record, close string // the record has a number for %d; for a database they are SQL
}

const (
	someUUID       = "11111111-1111-4111-8111-111111111111"
	opencodeTables = `CREATE TABLE session (id, parent_id, directory, title, version, revert, time_created, time_updated);
		CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, session_id, data);
		INSERT INTO session VALUES ('ses_a', NULL, '/a', 'A', '1', NULL, 1, 1);
		INSERT INTO message VALUES ('msg_1', 'ses_a', 1, '{"role":"user"}'), ('msg_2', 'ses_a', 2, '{"role":"assistant"}');
		INSERT INTO part VALUES ('prt_0', 'msg_1', 'ses_a', '{"type":"text","text":"Hi"}');`
	opencodePart = `INSERT INTO part VALUES ('prt_%d', 'msg_2', 'ses_a', '{"type":"novel"}');`
	novelLine    = "\n" + `{"type":"novel","id":"n%d"}`
	novelRole    = `,{"role":"novel","id":"n%d"}`
)

var novelties = []novelty{
	{"claude-code", ".claude/projects/p/" + someUUID + ".jsonl",
		`{"type":"user","uuid":"u","parentUuid":null,"message":{"role":"user","content":"Hi"}}`, novelLine, ""},
	{"codex", ".codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-" + someUUID + ".jsonl",
		`{"type":"session_meta","payload":{"id":"` + someUUID + `"}}` + "\n" +
			`{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Hi"}]}}`,
		"\n" + `{"type":"novel","payload":{"n":%d}}`, ""},
	{"gemini", ".gemini/tmp/p/chats/session-a.jsonl",
		`{"sessionId":"a","projectHash":"0"}` + "\n" + `{"id":"u","type":"user","content":"Hi"}`, novelLine, ""},
	{"gemini", ".gemini/tmp/p/chats/session-b.jsonl",
		`{"sessionId":"b","projectHash":"0"}` + "\n" + `{"id":"u","type":"user","content":"Hi"}`, "\n" + `{"$novel":%d}`, ""},
	{"opencode", ".local/share/opencode/opencode.db", opencodeTables, opencodePart, ""},
	{"kilo", ".local/share/kilo/kilo.db", opencodeTables, opencodePart, ""},
	{"copilot", ".copilot/session-state/a/events.jsonl", `{"type":"user.message","data":{"content":"Hi"}}`, novelLine, ""},
	{"vscode", ".config/Code/User/workspaceStorage/w/chatSessions/a.json",
		`{"version":3,"requests":[{"message":{"text":"Hi"},"response":[{"value":"Hello"}`, `,{"kind":"novel","n":%d}`, "]}]}"},
	{"vscode", ".config/Code/User/workspaceStorage/w/chatSessions/b.jsonl",
		`{"kind":0,"v":{"version":3,"requests":[{"message":{"text":"Hi"}}]}}`, "\n" + `{"kind":9,"k":["requests",%d]}`, ""},
	{"cursor", ".cursor/projects/p/agent-transcripts/a/a.jsonl",
		`{"role":"user","message":{"content":[{"type":"text","text":"<user_query>Hi</user_query>"}]}}`, novelLine, ""},
	{"cursor", ".config/Cursor/User/globalStorage/state.vscdb",
		`CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value);
		INSERT INTO cursorDiskKV VALUES ('composerData:a', '{"conversation":[{"type":1,"text":"Hi"}`, `,{"type":9,"text":"%d"}`, `]}')`},
	{"antigravity", ".gemini/antigravity-cli/brain/a/.system_generated/logs/transcript.jsonl",
		`{"step_index":0,"type":"USER_INPUT","content":"Hi"}`, "\n" + `{"step_index":%d,"type":"NOVEL"}`, ""},
	{"codebuff", ".config/manicode/projects/p/chats/a/chat-messages.json",
		`[{"id":"user-1","variant":"user","content":"Hi"}`, `,{"id":"n%d","variant":"novel"}`, "]"},
	{"goose", ".local/share/goose/sessions/a.jsonl",
		`{"working_dir":"/a"}` + "\n" + `{"role":"user","created":1,"content":[{"type":"text","text":"Hi"}]}`,
		"\n" + `{"role":"assistant","created":%d,"content":[{"type":"novel"}]}`, ""},
	{"nyzhi", ".local/share/nyzhi/sessions/a.json", `{"meta":{},"thread":{"messages":[{"role":"user","content":"Hi"}`, novelRole, "]}}"},
	{"pi", ".pi/agent/sessions/p/a.jsonl", `{"type":"message","message":{"role":"user","content":"Hi"}}`, novelLine, ""},
	{"qwen", ".qwen/projects/p/chats/a.jsonl", `{"type":"user","message":{"parts":[{"text":"Hi"}]}}`, novelLine, ""},
	{"cline", ".cline/data/sessions/a/a.messages.json", `{"messages":[{"role":"user","content":"Hi"}`, novelRole, "]}"},
	{"cline", ".cline/data/tasks/1/api_conversation_history.json", `[{"role":"user","content":"<task>Hi</task>"}`, novelRole, "]"},
	{"crush", ".local/share/crush/crush.db",
		`CREATE TABLE sessions (id, parent_session_id, title, cost, created_at, updated_at);
		CREATE TABLE messages (id, session_id, role, parts, created_at, finished_at);
		INSERT INTO sessions VALUES ('a', NULL, 'A', 0, 1, 1);
		INSERT INTO messages VALUES ('u', 'a', 'user', '[{"type":"text","data":{"text":"Hi"}}]', 1, 1);`,
		`INSERT INTO messages VALUES ('n%d', 'a', 'assistant', '[{"type":"novel"}]', 1, 1);`, ""},
	{"continue", ".continue/sessions/a.json",
		`{"history":[{"message":{"role":"user","content":"Hi"}}`, `,{"message":{"role":"novel","n":%d}}`, "]}"},
	{"droid", ".factory/sessions/p/a.jsonl", `{"type":"message","message":{"role":"user","content":"Hi"}}`, novelLine, ""},
}

// warns reports whether the session, with so many novel records, opens with a warning of them.
func (n novelty) warns(t *testing.T, source reader.Source, records int) bool {
	content := n.opening
	for i := range records {
		content += fmt.Sprintf(n.record, i+1)
	}
	content += n.close + "\n"
	home := t.TempDir()
	if strings.HasPrefix(content, "CREATE") {
		sqlitetest.Build(t, filepath.Join(home, n.path), content)
	} else {
		home = readertest.WriteHome(t, map[string]string{n.path: content})
	}
	all := readertest.Catalog(t, source, home).All(t.Context())
	if len(all) != 1 {
		t.Fatalf("%d sessions", len(all))
	}
	opened, err := all[0].Open(t.Context(), nil, reader.Options{})
	readertest.Must(t, err)
	defer opened.Close()
	return slices.ContainsFunc(opened.Warnings, func(w thread.Warning) bool { return w.Code == thread.WarnNotUnderstood })
}

func TestACommonUnknownTypeGivesAWarning(t *testing.T) {
	for _, source := range Builtin() {
		t.Run(source.Name(), func(t *testing.T) {
			cases := slices.DeleteFunc(slices.Clone(novelties), func(n novelty) bool { return n.source != source.Name() })
			if len(cases) == 0 {
				t.Error("it has no case")
			}
			for _, n := range cases {
				if one, many := n.warns(t, source, 1), n.warns(t, source, 6); one || !many {
					t.Errorf("%s: a warning for one record is %v, and for six %v", n.path, one, many)
				}
			}
		})
	}
}
