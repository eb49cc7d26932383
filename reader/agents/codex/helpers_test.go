package codex

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/readertest"
	"clew/thread"
)

const sampleHome = "testdata/home"

// The threads of the sample home, by the number that uuid makes their ids from.
const (
	bareThread    = 0x10
	legacyThread  = 0x20
	legacyFork    = 0x30
	rewoundThread = 0x40
	firstRewind   = 0x50
	secondRewind  = 0x60
	pagedFork     = 0x70
)

func uuid(n int) string { return fmt.Sprintf("0199c0de-%04x-7000-8000-00000000%04x", n, n) }

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func copyOfSample(t *testing.T) string {
	home := t.TempDir()
	readertest.Must(t, os.CopyFS(home, os.DirFS(sampleHome)))
	return home
}

// fileOf returns the path of the rollout with the given number.
func fileOf(t testing.TB, home string, n int) string {
	return listStore(t.Context(), filepath.Join(home, ".codex"), reader.Ignore).rollouts[uuid(n)].path
}

func rewrite(t *testing.T, path string, change func(string) string) {
	content, err := os.ReadFile(path)
	readertest.Must(t, err)
	readertest.Must(t, os.WriteFile(path, []byte(change(string(content))), 0o600))
}

func find(t testing.TB, home string, n int) *handle {
	for _, h := range New().Find(t.Context(), filepath.Join(home, ".codex"), reader.Ignore) {
		if h.Location().ID == uuid(n) {
			return h.(*handle)
		}
	}
	t.Fatalf("no thread %#x", n)
	return nil
}

func openThread(t *testing.T, h reader.Handle) *thread.Thread {
	th, err := h.Open(t.Context(), reader.Options{Usage: true})
	readertest.Must(t, err)
	t.Cleanup(func() { readertest.Must(t, th.Close()) })
	return th
}

// homeWith returns a home whose one thread, number 1, has the given lines after its first.
func homeWith(t *testing.T, meta string, lines ...string) string {
	home := t.TempDir()
	addRollout(t, home, 1, meta, lines...)
	return home
}

func addRollout(t *testing.T, home string, n int, meta string, lines ...string) {
	dir := filepath.Join(home, ".codex", "sessions", "2025", "10", "08")
	readertest.Must(t, os.MkdirAll(dir, 0o700))
	first := line("session_meta", `{`+meta+`"id":"`+uuid(n)+`","timestamp":"2025-10-08T09:00:00Z","cwd":"/p"}`)
	readertest.Must(t, os.WriteFile(filepath.Join(dir, "rollout-2025-10-08T09-00-00-"+uuid(n)+".jsonl"), []byte(first+strings.Join(lines, "")), 0o600))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // escapes "<" too, as some programs that save JSON do
	return string(quoted)
}

func line(kind, payload string) string {
	return `{"timestamp":"2025-10-08T09:00:01.000Z","type":"` + kind + `","payload":` + payload + "}\n"
}

func response(kind, fields string) string {
	return line("response_item", `{"type":"`+kind+`",`+fields+`}`)
}

func event(kind, fields string) string { return line("event_msg", `{"type":"`+kind+`",`+fields+`}`) }

func completed(kind, fields string) string {
	return event("item_completed", `"item":{"type":"`+kind+`",`+fields+`}`)
}

func turn(n int) string { return event("task_started", `"turn_id":"`+uuid(n)+`"`) }

func part(text string) string { return `{"type":"input_text","text":` + quote(text) + `}` }

func message(role string, parts ...string) string {
	return response("message", `"role":"`+role+`","content":[`+strings.Join(parts, ",")+`]`)
}

func user(text string) string { return message("user", part(text)) }

func invoke(id, name, arguments string) string {
	return response("function_call", `"name":"`+name+`","call_id":"`+id+`","arguments":`+quote(arguments))
}

func script(id, code string) string {
	return response("custom_tool_call", `"name":"exec","call_id":"`+id+`","input":`+quote(code))
}

func output(id, text string) string {
	return response("function_call_output", `"call_id":"`+id+`","output":`+quote(text))
}

// printed returns each event on one line. "~" marks an abandoned one, and "@" a subagent's number.
func printed(t *testing.T, th *thread.Thread) (lines []string) {
	for _, e := range readertest.Events(t, th) {
		words := []string{e.Kind.String(), e.Name, thread.Shown(e.Text)}
		if e.Kind == thread.Message {
			words[0] = e.Role.String()
		}
		if e.Abandoned {
			words[0] = "~" + words[0]
		}
		if e.Kind == thread.Extra {
			words = words[:2]
		}
		if e.Tool != nil {
			words = append(words, printedTool(e.Tool)...)
		}
		if e.Subagent != "" {
			words = append(words, "@"+e.Subagent[len(e.Subagent)-2:])
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

func printedTool(tool *thread.Tool) []string {
	words := []string{"(" + tool.Action.String() + ")", strings.ReplaceAll(tool.Command, "\n", "; "), tool.Subject}
	for _, op := range tool.Files {
		words = append(words, string(op.Op)+":"+op.Path, op.MovedTo)
	}
	note := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	if result := tool.Result; result != nil {
		words = append(words, "->", thread.Shown(result.Text))
		note(result.Error, fmt.Sprintf("ERROR(%d)", result.ExitCode))
	}
	note(tool.Denied, "DENIED")
	note(tool.Background, "BACKGROUND")
	note(tool.UserWords != "", "SAID "+tool.UserWords)
	return words
}

func warningCodes(th *thread.Thread) (codes []string) {
	for _, w := range th.Warnings {
		codes = append(codes, w.Code)
	}
	return codes
}
