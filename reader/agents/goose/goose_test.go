package goose

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const (
	folder      = ".local/share/goose/sessions/"
	firstSchema = `
		CREATE TABLE sessions (id TEXT PRIMARY KEY, working_dir TEXT DEFAULT '/srv/shop', description TEXT,
			created_at TIMESTAMP DEFAULT '2026-01-02 03:04:05', updated_at TIMESTAMP DEFAULT '2026-01-02 04:00:00');
		CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content_json TEXT, created_timestamp INTEGER);`
	schema = firstSchema + `
		ALTER TABLE messages ADD metadata_json; ALTER TABLE messages ADD message_id;
		ALTER TABLE sessions ADD name; ALTER TABLE sessions ADD session_type; ALTER TABLE sessions ADD parent_session_id;
		ALTER TABLE sessions ADD model_config_json; ALTER TABLE sessions ADD accumulated_input_tokens; ALTER TABLE sessions ADD accumulated_output_tokens;
		CREATE TABLE usage_ledger (session_id, created_timestamp, model, input_tokens, output_tokens, cache_read_tokens, cost);`
)

// session returns the SQL for messages written as "ROLE BLOCKS", with a "-" first if hidden.
func session(id string, messages ...string) string {
	sql := fmt.Sprintf("INSERT INTO sessions (id) VALUES ('%s');", id)
	for i, m := range messages {
		role, blocks, _ := strings.Cut(m, " ")
		sql += fmt.Sprintf("INSERT INTO messages (session_id, role, content_json, created_timestamp) VALUES ('%s', '%s', %s, %d);",
			id, strings.TrimPrefix(role, "-"), sqlitetest.Quote("["+blocks+"]"), 1767323045+i)
		if role[0] == '-' {
			sql += `UPDATE messages SET metadata_json = '{"userVisible":false}' WHERE id = last_insert_rowid();`
		}
	}
	return sql
}

func homeWith(t *testing.T, sql string) string {
	home := t.TempDir()
	sqlitetest.Build(t, filepath.Join(home, folder, databaseName), "PRAGMA journal_mode=WAL;"+sql)
	return home
}

func text(said string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, said) }

func request(id, name, arguments string) string {
	return fmt.Sprintf(`{"type":"toolRequest","id":%q,"toolCall":{"status":"success","value":{"name":%q,"arguments":%s}}}`, id, name, arguments)
}

func response(id, said, more string) string {
	return fmt.Sprintf(`{"type":"toolResponse","id":%q,"toolResult":{"status":"success","value":{"content":[%s]%s}}}`, id, text(said), more)
}

func TestEvents(t *testing.T) {
	for name, c := range map[string]struct {
		messages []string
		want     string
	}{
		"blocks": {
			[]string{"user " + text("See") + `,{"type":"image","data":"QUJD"}`, `assistant {"type":"thinking","thinking":"Hm"},{"type":"redactedThinking","data":"QUJD"},` + text("So") + `,{"type":"error","message":"quota"}`},
			"user: See\n\n[image] | thinking: Hm | thinking: [redactedThinking] | assistant: So | notice api_error: quota",
		},
		"results pair by id, which may be used again": {
			[]string{
				"assistant " + request("a", "shell", `{"command":"ls"}`) + "," + request("b", "developer__shell", `{"command":"make"}`),
				"user " + response("b", exited+"2", `,"isError":true`) + "," + response("a", "x", ""),
				"assistant " + request("a", "shell", `{"command":"rm x"}`), "user " + response("a", declined, "") + "," + text("Stop"),
			},
			"shell `ls` -> ok: x | developer__shell `make` -> exit 2: " + exited + "2 | shell `rm x` -> denied: " + declined + " | user: Stop",
		},
		"a garbled call and a lost one": {
			[]string{`assistant {"type":"toolRequest","id":"a","toolCall":{"status":"error","error":"bad name"}}`, "user " + response("z", "late", "")},
			"unknown -> error: bad name | unknown -> ok: late",
		},
		"only goose's own tools touch files": {
			[]string{"assistant " + request("a", "developer__text_editor", `{"command":"insert","path":"a"}`) + "," + request("b", "wiki__write", `{"path":"b"}`)},
			"developer__text_editor edit:a | wiki__write",
		},
		"streamed reasoning is one thought, whose words no row shows whole": {
			[]string{`assistant {"type":"thinking","thinking":"Is"},{"type":"thinking","thinking":" it stone"},{"type":"thinking","thinking":"ware? "},` +
				text("So") + `,{"type":"reasoning","text":"Porce"},{"type":"reasoning","text":"lain"}`},
			"thinking: Is it stoneware? | assistant: So | thinking: Porcelain",
		},
		"compaction": {
			[]string{"user " + text("Why?"), "-user " + text("so far"), "-assistant " + text("Carry on"), "-user " + text("Why?"), "assistant " + text("So")},
			"user: Why? | compaction: so far | extra hidden: Carry on | extra hidden: Why? | assistant: So",
		},
		"hidden context is no compaction": {
			[]string{"-user " + text("<turn-context>x</turn-context>"), "-assistant " + text("ok")},
			"extra hidden: <turn-context>x</turn-context> | extra hidden: ok",
		},
		"damage costs one row": {[]string{`user {"type":"te`, "assistant " + text("So")}, "assistant: So | !damaged"},
		"nothing known":        {[]string{`assistant {"type":"hologram"}`}, "extra hologram: [hologram] | !not_understood"},
	} {
		t.Run(name, func(t *testing.T) {
			home := homeWith(t, schema+session("s", c.messages...))
			readertest.Expect(t, readertest.OpenThread(t, New(), home, "s", ""), c.want)
			readertest.Conform(t, New(), home)
		})
	}
}

func TestArguments(t *testing.T) {
	home := homeWith(t, firstSchema+session("s", "assistant "+request("a", "edit", `{"path":"a","before":"x","after":"y"}`)+","+request("b", "todo__todo_write", `{"content":"- [x] wash\n- [ ] dry"}`)))
	events := readertest.Events(t, readertest.OpenThread(t, New(), home, "s", ""))
	readertest.Same(t, events[0].Tool.Files[0].Replacements, []thread.Replacement{{Old: "x", New: "y"}})
	readertest.Same(t, events[1].Tool.Todos, []thread.TodoItem{{Text: "wash", Done: true}, {Text: "dry"}})
}

func TestAResultNamesItsSubagent(t *testing.T) {
	const meta = `,"_meta":{"subagent_session_id":"child"`
	home := homeWith(t, schema+session("child", "user "+text("Subagent ID: child\n\nWeigh it."))+session("s",
		"assistant "+request("a", "delegate", `{"source":"weigher","async":true}`), "user "+response("a", "Started", meta+"}"),
		"assistant "+request("b", "load", `{"source":"child"}`), "user "+response("b", "Lost", meta+`,"task_status":"failed"}`),
	)+`UPDATE sessions SET session_type = 'sub_agent', parent_session_id = 's' WHERE id = 'child'`)
	events := readertest.Events(t, readertest.OpenThread(t, New(), home, "s", ""))
	readertest.Same(t, []any{events[0].Subagent, events[0].Task, events[0].Tool.Background}, []any{"child", "child", true})
	readertest.Same(t, events[1].Tool.Followup, &thread.Followup{Task: "child", State: thread.TaskFailed})
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "s", "child"), "user: Weigh it.")
}

// Whichever page of messages is lost, the rows on the others are read, in order of time.
func TestAZeroedPageCostsOnlyItsRows(t *testing.T) {
	const rows, pageSize = 60, 4096
	var messages []string
	for i := range rows {
		messages = append(messages, "user "+text(fmt.Sprintf("Row %02d %s", i, strings.Repeat("x", 900))))
	}
	const index = "CREATE INDEX idx_messages_session ON messages (session_id);"
	home := t.TempDir()
	path := filepath.Join(home, folder, databaseName)
	sqlitetest.Build(t, path, schema+index+session("s", messages...)+"UPDATE messages SET created_timestamp = 1767323000 WHERE id = 7")
	sound, err := os.ReadFile(path)
	readertest.Must(t, err)
	for _, row := range []string{"Row 00", "Row 30", "Row 59"} {
		damaged, start := slices.Clone(sound), bytes.LastIndex(sound, []byte(row))/pageSize*pageSize
		lost := bytes.Count(damaged[start:start+pageSize], []byte("Row "))
		clear(damaged[start : start+pageSize])
		readertest.Must(t, os.WriteFile(path, damaged, 0o600))
		th := readertest.OpenThread(t, New(), home, "s", "")
		events := readertest.Events(t, th)
		if len(events) != rows-lost || !strings.HasPrefix(events[0].Text, "Row 06") || len(th.Warnings) != 1 {
			t.Errorf("without the page of %s: %d events, want %d; %v", row, len(events), rows-lost, th.Warnings)
		}
	}
}

func TestListing(t *testing.T) {
	ask := "user " + text("Why?")
	home := homeWith(t, schema+session("named", ask)+session("unnamed", "-user "+text("context"), ask)+session("empty")+session("hidden", ask)+`
		UPDATE sessions SET name = 'CLI Session', model_config_json = '{"model_name":"big"}';
		UPDATE sessions SET description = 'Gutters' WHERE id = 'named'; UPDATE sessions SET session_type = 'hidden' WHERE id = 'hidden'`)
	all := readertest.Listed(t, New(), home)
	readertest.Same(t, slices.Sorted(maps.Keys(all)), []string{"named", "unnamed"})
	s := all["unnamed"]
	readertest.Same(t, []any{all["named"].Title, s.Title, s.Model, s.Created.Unix(), s.LastActivity.Unix()}, []any{"Gutters", "Why?", "big", int64(1767323045), int64(1767323046)})
	if s.HexID == thread.HexID(s.ID) {
		t.Error("the Hex ID is made of the id alone")
	}
}

func TestTimes(t *testing.T) {
	for _, text := range []string{"2026-01-02 03:04:05", "2026-01-02T04:04:05.2+01:00", "1767323045", "1767323045000", "1.767323045e+09"} {
		readertest.Same(t, parseTime(text).Unix(), 1767323045)
	}
}

type word string

func (w word) Index(raw []byte) int { return bytes.Index(raw, []byte(w)) }

func TestSubagentsAreLinkedByTheirInstructions(t *testing.T) {
	home := homeWith(t, schema+
		session("s", "assistant "+request("a", "delegate", `{"instructions":"Count"}`)+","+request("b", "delegate", `{"instructions":"Count hens"}`))+
		session("hens", "user "+text("Count hens"), "assistant "+text("Eleven"))+session("all", "user "+text("Count"))+
		`UPDATE sessions SET session_type = 'sub_agent', parent_session_id = 's' WHERE id != 's'`)
	readertest.Conform(t, New(), home)
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "s", ""), "delegate @all | delegate @hens")
	found := readertest.Catalog(t, New(), home).All(t.Context())
	readertest.Same(t, []any{len(found), found[0].Subagents(t.Context())[0].ToolUseID}, []any{1, "b"})
	for _, subagents := range []bool{false, true} {
		if may, err := found[0].Handle.(reader.Prefilterer).MayMatch(t.Context(), word("Eleven"), reader.Scope{Subagents: subagents}); may != subagents || err != nil {
			t.Errorf("with subagents %v: %v, %v", subagents, may, err)
		}
	}
}

func TestUsageAddsWhatPrecedesTheLedger(t *testing.T) {
	home := homeWith(t, schema+session("s", "user "+text("Why?"))+`
		UPDATE sessions SET accumulated_input_tokens = 130, accumulated_output_tokens = 15;
		INSERT INTO usage_ledger VALUES ('s', 1767323046, 'big', 100, 10, 60, 0.5)`)
	readertest.Same(t, readertest.OpenThread(t, New(), home, "s", "").Usage, []thread.Usage{
		{Model: "big", Time: parseTime("1767323046"), Input: 40, Output: 10, CacheRead: 60, Cost: 0.5},
		{Time: parseTime("1767323045"), Input: 30, Output: 5},
	})
}

func TestFile(t *testing.T) {
	const want = "user: When is high water? | developer__text_editor read:tides.csv -> ok: high,06:40 | assistant: At twenty to seven."
	readertest.Conform(t, New(), "testdata/home")
	s := readertest.Listed(t, New(), "testdata/home")["tides"]
	readertest.Same(t, []any{s.Title, s.Project, s.LastActivity.Unix()}, []any{"Tide table", "/srv/harbour", int64(1740000005)})

	content, err := os.ReadFile(s.Transcript)
	if err != nil {
		t.Fatal(err)
	}
	home := readertest.WriteHome(t, map[string]string{folder + "tides.jsonl": "\uFEFF" + strings.ReplaceAll(string(content), "\n", "\r\n") + `{"role":"us`})
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "tides", ""), want, "!cut_tail")
	sqlitetest.Build(t, filepath.Join(home, folder, databaseName), firstSchema+session("tides", "user "+text("Imported")))
	readertest.Same(t, len(readertest.Catalog(t, New(), home).All(t.Context())), 1)
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "tides", ""), "user: Imported")
}

func TestRoots(t *testing.T) {
	home := t.TempDir()
	readertest.Same(t, New().Roots(reader.Env{Home: home, OS: "darwin"}), []string{filepath.Join(home, folder)})
	readertest.Same(t, New().Roots(reader.Env{Home: home, OS: "windows"}), []string{filepath.Join(home, "AppData/Roaming/Block/goose/data/sessions")})
	readertest.Same(t, New().Roots(reader.Env{Vars: func(string) string { return home }}), []string{filepath.Join(home, "data/sessions")})
}

func FuzzFile(f *testing.F) { readertest.Fuzz(f, New(), "testdata/home", folder+"tides.jsonl") }
