package manifest

import (
	"path/filepath"
	"testing"

	"clew/reader"
	"clew/reader/agents/claude"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

func TestDraftReadsTheDatabaseThatWasSniffed(t *testing.T) {
	home := t.TempDir()
	sqlitetest.Build(t, filepath.Join(home, ".config", "Claude", "state", "app.sqlite"), `
		CREATE TABLE session_locks (id, path, created_at);
		CREATE TABLE "chat threads" (id INTEGER PRIMARY KEY, projectRoot, summary, createdAt, updated_at);
		CREATE TABLE chat_messages (thread_id, author, content, ts);
		INSERT INTO "chat threads" VALUES (7, '/srv/app', 'Gate', 1780000000, 1780000060), (8, '/srv/b', NULL, 1780000000, NULL);
		INSERT INTO chat_messages VALUES (7, 'human', 'mend it', 1780000001), (8, 'human', 'other', NULL), (7, 'ai', 'Done', 1780000002);`)
	env, known := reader.Env{Home: home, OS: "linux"}, []reader.Source{claude.New()}
	for _, dirs := range [][]string{nil, {home}, {filepath.Join(home, ".config", "Claude")}} {
		drafts := Sniff(t.Context(), known, env, dirs)
		if len(drafts) != 1 {
			t.Fatalf("in %q: %+v", dirs, drafts)
		}
		m := drafts[0].Manifest
		// The folder's own name would replace the built-in source.
		readertest.Same(t, []any{m.ID, m.Roots, drafts[0].Sessions}, []any{"claude-2", []string{"~/.config/Claude"}, 2})
		source := sourceIn(t, home, string(m.JSON()))
		s := readertest.Listed(t, source, home)["7"]
		readertest.Same(t, []any{s.Project, s.Title, s.Created.Unix(), s.LastActivity.Unix()}, []any{"/srv/app", "Gate", int64(1780000000), int64(1780000060)})
		readertest.Expect(t, readertest.OpenThread(t, source, home, "7", ""), "user: mend it", "assistant: Done")
	}
}

func TestDraftThatReadsMessagesComesFirst(t *testing.T) {
	home := readertest.WriteHome(t, map[string]string{
		".duck/a.jsonl": `{"ts":1780000000,"role":"user","text":"hi"}` + "\n" + `{"role":"ai","text":"hello"}` + "\n",
	})
	sqlitetest.Build(t, filepath.Join(home, ".duck", "index.db"), `
		CREATE TABLE sessions (id, cwd, ts);
		INSERT INTO sessions VALUES ('a', '/srv', 1780000000), ('b', '/srv', 1780000000);`)
	var got []string
	for _, draft := range Sniff(t.Context(), nil, reader.Env{Home: home, OS: "linux"}, nil) {
		got = append(got, draft.Manifest.ID+" "+draft.Manifest.Format)
	}
	readertest.Same(t, got, []string{"duck jsonl-transcript", "duck-2 sqlite-store"})
}
