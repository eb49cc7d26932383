package opencode

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const kilnBrief = "user: How hot is the glaze firing? | read read:/srv/pottery/glaze.txt -> ok: <file>\n00001| cone six\n</file> | assistant: Cone six."

func listed(t *testing.T, source reader.Source, home string) []string {
	return slices.Sorted(maps.Keys(readertest.Listed(t, source, home)))
}

func treeHome(t *testing.T) string {
	home := t.TempDir()
	readertest.Must(t, os.CopyFS(home, os.DirFS("testdata/home")))
	return home
}

func TestTree(t *testing.T) {
	for name, save := range map[string]func(path string, content []byte) error{
		"plain": func(string, []byte) error { return nil },
		"saved on Windows": func(path string, content []byte) error {
			return os.WriteFile(path, []byte("\uFEFF"+strings.ReplaceAll(string(content), "\n", "\r\n")), 0o600)
		},
		"packed": func(path string, content []byte) error {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, _ = w.Write(content)
			readertest.Must(t, w.Close())
			readertest.Must(t, os.Remove(path))
			return os.WriteFile(path+".gz", packed.Bytes(), 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := treeHome(t)
			readertest.Must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
				if content, isFile := os.ReadFile(path); isFile == nil {
					return save(path, content)
				}
				return err
			}))
			readertest.Conform(t, New(), home)
			readertest.Expect(t, readertest.OpenThread(t, New(), home, "ses_kiln", ""), kilnBrief)
			s := readertest.Listed(t, New(), home)["ses_kiln"]
			readertest.Same(t, []any{s.Title, s.Project, s.Model, s.Mode, s.LastActivity.Unix()}, []any{"Kiln schedule", "/srv/pottery", "clay-2", "plan", int64(1770000002)})
			handles, err := New().Detect(t.Context(), s.Transcript)
			readertest.Must(t, err)
			readertest.Same(t, len(handles[0].Files(t.Context(), reader.Scope{})), 6)
		})
	}
}

func TestDamagedSessionFileKeepsItsMessages(t *testing.T) {
	home := treeHome(t)
	readertest.Must(t, os.Truncate(filepath.Join(home, dataFolder, "storage/session/global/ses_kiln.json"), 10))
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "ses_kiln", ""), kilnBrief)
}

func TestDatabaseWinsOverTree(t *testing.T) {
	home := treeHome(t)
	sqlitetest.Build(t, databaseIn(home), schema)
	readertest.Same(t, listed(t, New(), home), []string{"ses_kiln"})
	sqlitetest.Build(t, databaseIn(home), session("ses_kiln", turn{user, text("Imported")}))
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "ses_kiln", ""), "user: Imported")
}

func TestListing(t *testing.T) {
	ask, home := turn{user, text("Why?")}, t.TempDir()
	sqlitetest.BuildWAL(t, databaseIn(home), schema+session("old", ask, turn{assistant}, turn{summary, text("x")})+session("empty")+session("orphan", ask)+
		`UPDATE session SET title = 'New session - 2026-01-02T03:04:05.000Z'; UPDATE session SET parent_id = 'gone' WHERE id = 'orphan';`,
		inlineSchema+session("next", turn{"user", `{"text":"Hi"}`})+`
		CREATE TABLE session_v2 AS SELECT * FROM session WHERE id IN ('next', 'orphan');
		UPDATE session_v2 SET title = 'Renamed'; DELETE FROM session WHERE id = 'next'; UPDATE session_message SET time_created = 5000000`)
	sqlitetest.Build(t, filepath.Join(home, dataFolder, "opencode-dev.db"), schema+session("channel", ask))
	readertest.Same(t, listed(t, New(), home), []string{"channel", "next", "old", "orphan"})
	all := readertest.Listed(t, New(), home)
	s := all["old"]
	readertest.Same(t, []any{s.Title, s.Model, s.Mode, s.LastActivity.Unix(), all["orphan"].Title}, []any{"Why?", "big", "build", int64(3), "Renamed"})
	for _, found := range readertest.Catalog(t, New(), home).All(t.Context()) {
		if s := all[found.Location.ID]; s != nil && found.Location.Modified.Before(s.LastActivity) {
			t.Errorf("%s was active after its stub's time", s.ID)
		}
	}
	readertest.Conform(t, New(), home)
}

func TestEachDatabaseHasOneOwner(t *testing.T) {
	for path, c := range map[string]struct{ sql, owner string }{
		"opencode/opencode.db": {"", "opencode"}, "x/copy.db": {"", "opencode"},
		"kilo/kilo.db": {"", kilo}, "kilo/opencode-dev.db": {"", kilo}, "y/copy.db": {"CREATE TABLE kilo_board(id)", kilo},
		"z/opencode.db": {"DROP TABLE part", ""},
	} {
		file := filepath.Join(t.TempDir(), path)
		sqlitetest.Build(t, file, schema+session("s")+c.sql)
		for _, source := range []reader.Source{New(), NewKilo()} {
			detected, err := source.Detect(t.Context(), file)
			readertest.Must(t, err)
			if found := source.Find(t.Context(), file, reader.Ignore); (len(detected) == 1) != (source.Name() == c.owner) || len(found) != len(detected) {
				t.Errorf("%s: %s detects %d and finds %d", path, source.Name(), len(detected), len(found))
			}
		}
	}
}

func TestRoots(t *testing.T) {
	home := t.TempDir()
	vars := map[string]string{"XDG_DATA_HOME": filepath.Join(home, "d"), "KILO_DB": "mine.db", "OPENCODE_DB": filepath.Join(home, "o.db")}
	env := reader.Env{Home: home, OS: "darwin"}
	readertest.Same(t, New().Roots(env), []string{filepath.Join(home, dataFolder)})
	env.Vars = func(name string) string { return vars[name] }
	readertest.Same(t, New().Roots(env), []string{filepath.Join(home, "o.db"), filepath.Join(home, "d/opencode")})
	readertest.Same(t, NewKilo().Roots(env), []string{filepath.Join(home, "d/kilo/mine.db"), filepath.Join(home, "d/kilo")})
}

func TestCorruptDatabaseCostsOnlyItself(t *testing.T) {
	home := treeHome(t)
	readertest.Must(t, os.WriteFile(databaseIn(home), bytes.Repeat([]byte("junk"), 500), 0o600))
	var codes []string
	handles := New().Find(t.Context(), filepath.Join(home, dataFolder), func(w thread.Warning) { codes = append(codes, w.Code) })
	readertest.Same(t, []any{len(handles), codes}, []any{1, []string{thread.WarnUnreadable}})
}

func TestDamagedPageCostsOnlyItsRows(t *testing.T) {
	home := homeWith(t, session("s", turn{user, text("Why?")}, turn{assistant, text(strings.Repeat("long ", 5000))}, turn{assistant, text("So")}))
	content, err := os.ReadFile(databaseIn(home))
	readertest.Must(t, err)
	const pageSize = 4096
	copy(content[len(content)-3*pageSize:], "\xff\xff\xff\xff") // a link in the long text's chain of pages
	readertest.Must(t, os.WriteFile(databaseIn(home), content, 0o600))
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "s", ""), "user: Why? | assistant: So | !damaged")
}

func familyHome(t *testing.T) (home string, parent *kit.Session) {
	task := func(child string) string {
		return tool("task", `{}`, `"status":"completed","output":"done","metadata":{"sessionId":"`+child+`"}`)
	}
	spill := func(path string) string {
		return tool("bash", `{"command":"seq"}`, `"status":"completed","output":"cut","metadata":{"outputPath":"`+path+`"}`)
	}
	home = readertest.WriteHome(t, map[string]string{dataFolder + "tool-output/tool_1": "whole", dataFolder + "tool_2": "secret"})
	sqlitetest.Build(t, databaseIn(home), schema+
		session("parent", turn{user, text("apple")}, turn{assistant, task("child"), spill("/moved/tool-output/tool_1"), spill("../tool_2")})+
		session("child", turn{assistant, task("grandchild")})+session("grandchild", turn{user, text("cherry")})+`
		UPDATE session SET parent_id = 'parent', title = 'Look (@explore subagent)' WHERE id = 'child';
		UPDATE session SET parent_id = 'child' WHERE id = 'grandchild'`)
	handles, err := New().Detect(t.Context(), databaseIn(home))
	readertest.Must(t, err)
	readertest.Same(t, len(handles), 1)
	return home, kit.SessionOf(handles[0])
}

func TestSubagentsAndSpilledOutput(t *testing.T) {
	home, parent := familyHome(t)
	readertest.Conform(t, New(), home)
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "parent", ""), "user: apple | task @child -> ok: done | bash `seq` -> ok: whole | bash `seq` -> ok: cut")
	readertest.Same(t, parent.Subagents(t.Context(), reader.Ignore), []thread.Subagent{
		{ID: "child", AgentType: "explore", Description: "Look", ToolUseID: "call-task", Transcript: databaseIn(home)},
		{ID: "grandchild", Description: "cherry", ToolUseID: "call-task", Transcript: databaseIn(home)},
	})
	readertest.Same(t, parent.Files(t.Context(), reader.Scope{Subagents: true, Spilled: true}), []string{databaseIn(home), filepath.Join(home, dataFolder, "tool-output/tool_1")})
}

func TestScreening(t *testing.T) {
	_, parent := familyHome(t)
	for _, c := range []struct {
		word  literal
		scope reader.Scope
		want  bool
	}{
		{"apple", reader.Scope{}, true},
		{"cherry", reader.Scope{}, false}, {"cherry", reader.Scope{Subagents: true}, true},
		{"whole", reader.Scope{}, false}, {"whole", reader.Scope{Spilled: true}, true}, {"secret", reader.Scope{Spilled: true}, false},
	} {
		for range 10 { // the later answers come from one pass over all sessions
			if got, err := parent.MayMatch(t.Context(), c.word, c.scope); got != c.want || err != nil {
				t.Errorf("%+v: %v, %v", c, got, err)
			}
		}
	}
	th, err := parent.Open(t.Context(), reader.Options{Filter: literal("apple")})
	readertest.Must(t, err)
	readertest.Same(t, []bool{th.Entry(1).CannotMatch, th.Entry(2).CannotMatch}, []bool{false, true})
}

func FuzzTree(f *testing.F) {
	const storage = dataFolder + "storage/"
	readertest.Fuzz(f, New(), "testdata/home", storage+"session/global/ses_kiln.json", storage+"message/ses_kiln/msg_01.json",
		storage+"part/msg_ff/prt_1.json", storage+"part/msg_01/prt_2.json")
}

func TestOldSessionTakesItsProjectsDirectory(t *testing.T) {
	const storage = dataFolder + "storage/"
	for worktree, want := range map[string]string{"/srv/pottery": "/srv/pottery", "/": ""} {
		home := readertest.WriteHome(t, map[string]string{
			storage + "project/p.json":           `{"worktree":"` + worktree + `"}`,
			storage + "session/p/ses_old.json":   `{"id":"ses_old","time":{"created":1000}}`,
			storage + "message/ses_old/msg.json": user,
		})
		readertest.Same(t, readertest.Listed(t, New(), home)["ses_old"].Project, want)
	}
}
