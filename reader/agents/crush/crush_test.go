package crush

import (
	"os"
	"path/filepath"
	"testing"

	"clew/reader/kit"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

// copiedHome returns a home that was /home/dev when its list was written, and the database of its project.
// The list names that database twice, and one that is gone.
func copiedHome(t testing.TB) (home, database string) {
	home = readertest.WriteHome(t, map[string]string{".local/share/crush/" + listName: `{"projects":[
		{"path":"/home/dev/barn","data_dir":"/home/dev/barn/.crush"},
		{"path":"/home/dev/barn/loft","data_dir":"/home/dev/barn/.crush"},
		{"path":"/home/dev/gone","data_dir":"/home/dev/gone/.crush"}]}`})
	script, err := os.ReadFile("../../../testdata/databases/crush.sql")
	readertest.Must(t, err)
	database = filepath.Join(home, "barn", ".crush", databaseName)
	sqlitetest.Build(t, database, string(script))
	return home, database
}

func TestConform(t *testing.T) {
	home, _ := copiedHome(t)
	readertest.Conform(t, New(), home)
}

func FuzzRows(f *testing.F) {
	home, database := copiedHome(f)
	rows := []string{"m1", "m2", "m3"}
	readertest.FuzzRows(f, New(), home, func(t *testing.T, which int, content string) {
		sqlitetest.Build(t, database, "UPDATE messages SET parts = ? WHERE id = ?", content, rows[which])
	}, `[{"type":"text","data":{"text":"Why?"}},{"type":"binary"}]`,
		`[{"type":"tool_call","data":{"id":"c1","name":"edit","input":"{\"file_path\":\"a\"}"}}]`,
		`[{"type":"tool_result","data":{"tool_call_id":"c1","content":"Done.","metadata":"{\"old_content\":\"x\"}"}}]`)
}

func TestThreads(t *testing.T) {
	home, _ := copiedHome(t)
	barn, helper := readertest.OpenThread(t, New(), home, "barn", ""), readertest.OpenThread(t, New(), home, "barn", "m2$$c2")
	readertest.Expect(t, barn,
		"user: Free the barn door. | thinking: Rust, maybe. | bash `push && pull` -> exit 2: stuck\nExit code 2\n\n<cwd>/srv/barn</cwd>",
		"agent @m2$$c2 -> ok: On the shelf. | compaction: The hinge is rusty.",
		"extra continuation: The previous session was interrupted because it got too long, so go on.",
		"notice api_error: Too Many Requests\nSlow down | assistant: It swings.")
	readertest.Expect(t, helper, "user: Find the oil. | assistant: On the shelf.")
	readertest.Same(t, append(readertest.Tokens(barn), readertest.Tokens(helper)...), []string{" 0 0 0 0 $0.25"})
}

func TestListing(t *testing.T) {
	home, database := copiedHome(t)
	stores := readertest.Catalog(t, New(), home)
	stores.Warn = func(w thread.Warning) { t.Errorf("a warning: %+v", w) }
	all := stores.All(t.Context())
	readertest.Same(t, len(all), 1)
	readertest.Same(t, len(all[0].Subagents(t.Context())), 1)
	readertest.Same(t, readertest.Facts(readertest.Listed(t, New(), home)["barn"]), "The barn door | /home/dev/barn |  | large-2 | ")

	// Without the list, the project is the folder that holds .crush.
	project := filepath.Join(home, "barn")
	for _, root := range []string{project, filepath.Dir(database), database} {
		found := New().Find(t.Context(), root, stores.Warn)
		readertest.Same(t, len(found), 1)
		readertest.Same(t, kit.SessionOf(found[0]).Known.Project, project)
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		data           string
		failed, denied bool
	}{
		{`{"content":"Exit code 1"}`, true, false},
		{`{"content":"Exit code 1\nis what it printed\n\n<cwd>/a</cwd>"}`, false, false},
		{`{"content":"User denied permission","is_error":true}`, true, true},
	} {
		tool := &thread.Tool{Action: thread.Shell, Result: &thread.Result{}}
		setResult(tool, kit.Parse(c.data))
		readertest.Same(t, []bool{tool.Result.Error, tool.Denied}, []bool{c.failed, c.denied})
	}
}
