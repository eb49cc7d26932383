package nyzhi

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"clew/reader/readertest"
	"clew/thread"
)

const home, sessions = "testdata/home", ".local/share/nyzhi/sessions/"

func open(t *testing.T, home, id string) *thread.Thread {
	t.Helper()
	return readertest.OpenThread(t, New(), home, id, "")
}

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, sessions+"plain.json", sessions+"compacted.json")
}

var plainThread = []string{
	"extra codebase_context: fn total()",
	"extra context: fn cart()",
	"user: Round the totals.",
	"read read:cart.rs -> ok:      1|let a = b | c;\n",
	"bash `cargo clean` -> denied: Tool execution denied by user",
	"multi_edit edit:cart.rs edit:tax.rs -> error: ERROR: tax.rs is locked",
	"user: Like this\n[image]",
	"assistant: Rounded.",
}

func TestThreads(t *testing.T) {
	plain, compacted := open(t, home, "plain"), open(t, home, "compacted")
	readertest.Expect(t, plain, plainThread...)
	readertest.Same(t, readertest.Events(t, plain)[3].Tool.Files, []thread.FileOp{{Path: "cart.rs", Op: thread.OpRead, Content: new("let a = b | c;\n"), Partial: true}})
	readertest.Expect(t, compacted,
		"compaction: Rates are loaded.",
		"extra restored_state: [Working state restored after compaction] zones",
		"grep -> ok: [Tool output saved to /srv/my shop/.nyzhi/context/tool-results/1.txt (5000 chars).]",
		"git_status",
		`extra narrator: {"role":"narrator","content":"Later."}`)
	readertest.Same(t, compacted.Unknown, thread.Counts{"narrator": 1})
}

func TestListing(t *testing.T) {
	all := readertest.Listed(t, New(), home)
	readertest.Same(t, []string{all["plain"].Title, all["plain"].Project, all["plain"].Model}, []string{"Round the totals.", "", "small-1"})
	readertest.Same(t, []string{all["compacted"].Title, all["compacted"].Project}, []string{"Shipping rates", "/srv/my shop"})
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	content, err := os.ReadFile(home + "/" + sessions + "plain.json")
	if err != nil {
		t.Fatal(err)
	}
	whole := string(content)
	saved := readertest.WriteHome(t, map[string]string{
		sessions + "windows.json": "\uFEFF" + strings.ReplaceAll(whole, "\n", "\r\n"),
		sessions + "cut.json":     whole[:strings.Index(whole, "Rounded")],
		sessions + "empty.json":   "",
	})
	readertest.Same(t, len(readertest.Listed(t, New(), saved)), 2)
	readertest.Expect(t, open(t, saved, "windows"), plainThread...)
	readertest.Expect(t, open(t, saved, "cut"), strings.Join(plainThread[:7], " | "), "!damaged")
}

func TestFailuresAreToldFromTheirWording(t *testing.T) {
	for _, c := range []struct {
		name, text string
		failed     bool
	}{
		{"edit", "old_string found 2 times -- it must appear exactly once.", true},
		{"apply_patch", "Patch failed and was rolled back.\nErrors:\na: too short", true},
		{"multi_edit", "Rolled back: old_string not found in a:\nx", true},
		{"bash", "Compiling\n\n(command timed out after 30s)", true},
		{"bash", "(command timed out after 30s)\nbut then it passed", false},
		{"edit", "Applied edit to a", false},
	} {
		tool := newTool(c.name, "", gjson.Result{})
		tool.Result = &thread.Result{}
		setResult(tool, c.text)
		if tool.Result.Error != c.failed {
			t.Errorf("%s %q: failed is %v", c.name, c.text, tool.Result.Error)
		}
	}
}

func TestFileOperations(t *testing.T) {
	for _, test := range []struct {
		name, input string
		want        []thread.FileOp
	}{
		{"move_file", `{"source":"a","destination":"b"}`, []thread.FileOp{{Path: "a", Op: thread.OpEdit, MovedTo: "b"}}},
		{"copy_file", `{"source":"a","destination":"b"}`, []thread.FileOp{{Path: "a", Op: thread.OpRead}, {Path: "b", Op: thread.OpWrite}}},
		{"delete_file", `{"path":"a"}`, []thread.FileOp{{Path: "a", Op: thread.OpDelete}}},
		{"apply_patch", `{"patch":"--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- old\n+new\n--- a/y\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\n"}`, []thread.FileOp{
			{Path: "x", Op: thread.OpEdit, Hunks: "@@ -1 +1 @@\n--- old\n+new\n"}, {Path: "y", Op: thread.OpDelete},
		}},
	} {
		readertest.Same(t, newTool(test.name, "", gjson.Parse(test.input)).Files, test.want)
	}
}
