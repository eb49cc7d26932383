package manifest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"clew/reader"
	"clew/reader/agents/claude"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

func sourceIn(t *testing.T, home, text string) reader.Source {
	return newSource(parsed(t, text), filepath.Join(home, "m.json"), reader.Env{Home: home})
}

func idsIn(t *testing.T, source reader.Source, home string) []string {
	return slices.Sorted(maps.Keys(readertest.Listed(t, source, home)))
}

// warningsIn returns what finding the sessions reports.
func warningsIn(t *testing.T, source reader.Source, home string) (messages string) {
	catalog := readertest.Catalog(t, source, home)
	catalog.Warn = func(w thread.Warning) { messages += filepath.Base(w.Path) + ": " + w.Message + "\n" }
	catalog.All(t.Context())
	return messages
}

func quillHome(t *testing.T) string {
	return readertest.WriteHome(t, map[string]string{
		".quill/logs/2026/a.jsonl": "\uFEFF" + `{"talk":{"id":"t1","dir":"/srv/app"},"at":1780000000}` + "\r\n" +
			`{"at":1780000001,"who":"me","body":" mend the gate "}
{"at":1780000002,"who":"tool","body":"ls"}
garbage
{"at":1780000003,"who":"bot","body":" "}
{"at":1780000004.5,"who":"bot","body":[{"type":"text","text":"Mended"},{"type":"call"},{"type":"text","text":"it"}]}
{"at":1780009999,"who":"meter"}
`,
		".quill/logs/b.jsonl":        `{"talk":{"id":"t2"},"at":"1780000000","who":"me","body":"second"}` + "\n",
		".quill/logs/no-id.jsonl":    `{"who":"me","body":"lost"}` + "\n",
		".quill/logs/location.jsonl": `{"talk":{"id":"t3"}}` + "\n",
		".quill/outside.jsonl":       `{"talk":{"id":"t4"},"who":"me","body":"not matched"}` + "\n",
		".quill-old/logs/c.jsonl":    `{"talk":{"id":"t2"},"who":"me","body":"a stale copy"}` + "\n",
		".quill/history.jsonl": `{"s":"t2","p":"second","t":"1770000000"}
{"s":"t2","p":"third","t":1770000060,"d":"/srv/b"}
{"s":"nobody","p":"makes no session"}
`,
	})
}

func TestLinesByPathsOfKeys(t *testing.T) {
	home := quillHome(t)
	source := sourceIn(t, home, quill)
	readertest.Conform(t, source, home)
	readertest.Same(t, idsIn(t, source, home), []string{"t1", "t2"})
	listed := readertest.Listed(t, source, home)
	s := listed["t1"]
	readertest.Same(t, []any{s.Project, s.Title, s.Created.Unix(), s.LastActivity.UnixMilli()}, []any{"/srv/app", "mend the gate", int64(1780000000), int64(1780000004500)})
	readertest.Same(t, []any{listed["t2"].Title, listed["t2"].Created}, []any{"second", time.Time{}})
	th := readertest.OpenThread(t, source, home, "t1", "")
	events := readertest.Events(t, th)
	readertest.Same(t, []any{len(events), events[1].Text, events[1].Origin.Line, th.Warnings[0].Count}, []any{2, "Mended\nit", 6, 1})
	readertest.Same(t, th.Unknown, thread.Counts{"tool": 1, "meter": 1})
}

func TestFilesOfOneNameAreAllListed(t *testing.T) {
	const line = `{"who":"me","body":"hello"}` + "\n"
	home := readertest.WriteHome(t, map[string]string{".quill/logs/a/chat.jsonl": line, ".quill/logs/b/chat.jsonl": line})
	all := readertest.Catalog(t, sourceIn(t, home, edited(t, quill, "talk.id", "filename")), home).All(t.Context())
	if len(all) != 2 || all[0].Location.ID != "chat" || all[0].HexID() == all[1].HexID() {
		t.Errorf("found %+v", all)
	}
}

func TestSidecarAddsWhatIsMissing(t *testing.T) {
	home := quillHome(t)
	source := sourceIn(t, home, edited(t, quill, `"later":true`, `"sidecar":{"file":"history.jsonl","idField":"s","textField":"p","tsField":"t","tsUnit":"s","cwdField":"d"}`))
	readertest.Conform(t, source, home)
	readertest.Expect(t, readertest.OpenThread(t, source, home, "t2", ""), "user: second", "user: third")
	listed := readertest.Listed(t, source, home)
	readertest.Same(t, []any{listed["t2"].Project, listed["t2"].Created.Unix(), listed["nobody"] == nil}, []any{"/srv/b", int64(1770000000), true})
}

func TestCopiedHomeReplacesEveryRoot(t *testing.T) {
	own, copied := quillHome(t), quillHome(t)
	m := parsed(t, quill)
	m.Roots = []string{filepath.Join(own, ".quill"), filepath.Join(quillHome(t), ".quill-old")}
	stores := readertest.Catalog(t, newSource(m, "", reader.Env{Home: own}), own)
	stores.Roots = []string{copied}
	all := stores.All(t.Context())
	if len(all) != 3 || slices.ContainsFunc(all, func(f *catalog.Session) bool { return !thread.Within(f.Location.Path, copied) }) {
		t.Errorf("found %+v", all)
	}
}

func TestBorrowedReader(t *testing.T) {
	const usual, odd = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
	record := func(id, more string) string {
		return `{"type":"user","uuid":"u1","parentUuid":null,"sessionId":"` + id + `","cwd":"/srv/app","timestamp":"2026-01-02T03:04:05Z",` + more + `"message":{"role":"user","content":"hello"}}` + "\n"
	}
	home := readertest.WriteHome(t, map[string]string{
		".work/projects/p/" + usual + ".jsonl":                    record(usual, ""),
		".work/projects/p/" + usual + "/subagents/agent-a1.jsonl": record(usual, `"isSidechain":true,"agentId":"a1",`),
		".work/deep/in/here/saved.jsonl":                          record(odd, ""),
	})
	work := `{"schema":1,"id":"work","name":"Work","roots":["~/.work"],"format":"jsonl-transcript","tier":"detected","jsonl":{"glob":"**/*.jsonl","variant":"claude"}}`
	source := sourceIn(t, home, work)
	readertest.Conform(t, source, home)
	readertest.Same(t, idsIn(t, source, home), []string{usual, odd})
	readertest.Same(t, idsIn(t, sourceIn(t, home, edited(t, work, "**", "deep/**")), home), []string{odd})

	catalog := readertest.Catalog(t, claude.New(), home)
	catalog.Sources, catalog.Roots = append(catalog.Sources, source), []string{filepath.Join(home, ".work")}
	readertest.Same(t, len(catalog.All(t.Context())), 2) // both sources find the first
}

func ledgerHome(t *testing.T) string {
	home := t.TempDir()
	sqlitetest.Build(t, filepath.Join(home, ".ledger", "all.db"), `
		CREATE TABLE chats (id, uris, dir, title, made DATETIME, touched);
		CREATE TABLE lines (chat, who, body);
		CREATE TABLE parts (chat, message, part);
		INSERT INTO chats VALUES ('c1', '["file:///srv/my%20app"]', '/no', ' Gate ', '2026-01-02 03:04:05', '2026-01-02T05:04:05.5+01:00'),
			('c2', NULL, '/srv/b', NULL, NULL, '2026-01-01 00:00:00'), (3, NULL, NULL, NULL, NULL, NULL);
		INSERT INTO lines VALUES ('c1', 'user', 'mend it'), ('c1', 'system', 'rules'), ('c2', 'user', 'other'), ('c1', 'assistant', 'Done');
		INSERT INTO parts VALUES ('c1', '{"role":"user"}', '{"type":"text","text":"look"}'), ('c1', '{"role":"assistant"}', '{"type":'),
			('c1', '{"role":"assistant"}', '{"type":"tool","tool":"read","state":{"input":{"filePath":"a.go"},"output":"x"}}');`)
	return home
}

func TestDatabaseByQueries(t *testing.T) {
	home := ledgerHome(t)
	source := sourceIn(t, home, ledger)
	readertest.Conform(t, source, home)
	listed := readertest.Listed(t, source, home)
	facts := func(s *thread.Session) string {
		return strings.Join([]string{s.Project, s.Title, s.Branch, s.Created.Format(time.DateTime), s.LastActivity.Format(time.DateTime)}, "|")
	}
	readertest.Same(t, facts(listed["c1"]), "/srv/my app|Gate|main|2026-01-02 03:04:05|2026-01-02 04:04:05")
	readertest.Same(t, facts(listed["c2"]), "/srv/b|other|main|2026-01-01 00:00:00|2026-01-01 00:00:00")
	readertest.Expect(t, readertest.OpenThread(t, source, home, "c1", ""), "user: mend it", "assistant: Done")
	if got := warningsIn(t, source, home); !strings.HasPrefix(got, "m.json: field sqlite.sessions: skipped 1 row") {
		t.Errorf("warned %q", got)
	}
}

func TestPartsAndFiles(t *testing.T) {
	home, m := ledgerHome(t), parsed(t, ledger)
	m.SQLite.TextShape, m.SQLite.Text = shapePart, "SELECT message AS message_data, part AS part_data FROM parts WHERE chat = ?1"
	m.SQLite.Files = "SELECT value AS path FROM json_each(json_array('a.go', 'b.go', 'b.go')) WHERE ?1 = 'c1'"
	source := sourceIn(t, home, string(m.JSON()))
	readertest.Conform(t, source, home)
	readertest.Expect(t, readertest.OpenThread(t, source, home, "c1", ""), "user: look", "read read:a.go -> ok: x", "files read:b.go -> ok: ", "!damaged")
}

func TestQueriesOnlyRead(t *testing.T) {
	home := ledgerHome(t)
	target, database := filepath.Join(home, "made.db"), filepath.Join(home, ".ledger", "all.db")
	before, _ := os.ReadFile(database)
	for _, sql := range []string{
		"ATTACH " + sqlitetest.Quote(target) + " AS x", "VACUUM INTO " + sqlitetest.Quote(target), "COMMIT; VACUUM INTO " + sqlitetest.Quote(target),
		"SELECT id FROM chats; DELETE FROM chats RETURNING id", "PRAGMA journal_mode=WAL", "CREATE TEMP TABLE t (id)", "SELECT id FROM nowhere",
	} {
		for _, field := range []string{"sessions", "text"} {
			m := parsed(t, ledger)
			*map[string]*string{"sessions": &m.SQLite.Sessions, "text": &m.SQLite.Text}[field] = sql
			source := sourceIn(t, home, string(m.JSON()))
			refusal := warningsIn(t, source, home)
			if all := readertest.Catalog(t, source, home).All(t.Context()); len(all) > 0 {
				_, err := all[0].Open(t.Context(), nil, reader.Options{})
				if err == nil {
					t.Fatalf("%s ran as %s", sql, field)
				}
				refusal = err.Error()
			}
			if !strings.Contains(refusal, "m.json") || !strings.Contains(refusal, "field sqlite."+field) {
				t.Errorf("%s as %s: %q", sql, field, refusal)
			}
		}
	}
	after, _ := os.ReadFile(database)
	if exists(target) || !slices.Equal(before, after) {
		t.Error("a file was written")
	}
}

func TestLinkOutOfTheRoot(t *testing.T) {
	home := ledgerHome(t)
	if os.Mkdir(filepath.Join(home, ".link"), 0o700) != nil || os.Symlink(filepath.Join(home, ".ledger", "all.db"), filepath.Join(home, ".link", "all.db")) != nil {
		t.Skip("no links here")
	}
	source := sourceIn(t, home, edited(t, ledger, ".ledger", ".link"))
	readertest.Same(t, idsIn(t, source, home), nil)
	readertest.Same(t, warningsIn(t, source, home), "all.db: cannot read it: a link leads out of the manifest's root\n")
}

func TestLoadingOrder(t *testing.T) {
	dir := readertest.WriteHome(t, map[string]string{
		"config.json": "{}", "a.json": quill, "clients/bad.json": "{}", "clients/notes.txt": "",
		"clients/c.json": edited(t, ledger, `"id":"ledger"`, `"id":"claude"`), "sources/q.json": quill,
	})
	var got []string
	warn := func(w thread.Warning) { got = append(got, filepath.Base(w.Path)+": "+w.Message) }
	for _, s := range Extend([]reader.Source{claude.New()}, Paths(dir, warn, filepath.Join(dir, "config.json")), reader.Env{}, warn) {
		got = append(got, s.Name()+" from "+filepath.Base(s.Client().Manifest))
	}
	readertest.Same(t, got, []string{"bad.json: skipped this manifest: field schema: must be the number 1", "claude from c.json", "quill from q.json"})
}

// BenchmarkNoManifests is what every command pays where there is only a settings file.
func BenchmarkNoManifests(b *testing.B) {
	dir := readertest.WriteHome(b, map[string]string{"config.json": "{}"})
	for b.Loop() {
		Extend(nil, Paths(dir, reader.Ignore, filepath.Join(dir, "config.json")), reader.Env{}, reader.Ignore)
	}
}
