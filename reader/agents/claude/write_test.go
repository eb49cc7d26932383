package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clew/reader"
	"clew/reader/readertest"
	"clew/thread"
)

const demo = "../../../testdata/demo"

// The functions here write records without their braces, and transcript chains them.

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

func userWith(content string) string { return `"type":"user","message":{"content":` + content + `}` }
func user(text string) string        { return userWith(quote(text)) }
func textBlock(text string) string   { return `{"type":"text","text":` + quote(text) + `}` }
func says(text string) string        { return blocks(textBlock(text)) }

func blocks(content string) string {
	return `"message":{"model":"opus","content":[` + content + `]},"type":"assistant"`
}

func calls(id, name, input string) string {
	return blocks(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, name, input))
}

func returns(id, text string) string {
	return userWith(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%s}]`, id, quote(text)))
}

func fails(id, text string) string {
	return strings.Replace(returns(id, text), `"tool_use_id"`, `"is_error":true,"tool_use_id"`, 1)
}

func queued(text, more string) string {
	return `"type":"attachment","attachment":{"type":"queued_command","prompt":` + quote(text) + more + `}`
}

func row(operation, text, more string) string {
	if text != "" {
		more += `,"content":` + quote(text)
	}
	return `{"type":"queue-operation","timestamp":"2026-01-02T03:04:05Z","operation":"` + operation + `"` + more + `}`
}

func origin(kind string) string { return `,"origin":{"kind":"` + kind + `"}` }

func continuedIn(n int) string {
	return `{"type":"continued-in","continuedInSessionId":"` + sessionID(n) + `"}`
}

const (
	meta      = `,"isMeta":true`
	isSummary = `,"isCompactSummary":true`
	compacted = `"type":"system","subtype":"compact_boundary","parentUuid":null`
	picture   = `{"type":"image","source":{"type":"base64","data":"AAAA"}}`
)

var epoch = time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)

// transcript gives the nth record the uuid "uN", a time, and the fields that it lacks. A record in
// braces is written as it is.
func transcript(records ...string) string {
	var file strings.Builder
	parent := "null"
	for n, record := range records {
		if strings.HasPrefix(record, "{") {
			file.WriteString(record + "\n")
			continue
		}
		id := fmt.Sprintf(`"u%d"`, n)
		if _, own, ok := strings.Cut(record, `"uuid":`); ok {
			id, _, _ = strings.Cut(own, ",")
		}
		at := quote(epoch.Add(time.Duration(n) * time.Second).Format(time.RFC3339))
		for _, field := range [][2]string{{"parentUuid", parent}, {"uuid", id}, {"timestamp", at}, {"cwd", `"/shop"`}, {"version", `"2.1.300"`}} {
			if key := `"` + field[0] + `":`; !strings.Contains(record, key) {
				record += "," + key + field[1]
			}
		}
		file.WriteString("{" + record + "}\n")
		parent = id
	}
	return file.String()
}

func sessionID(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

// A home is a store under test. Its files are named from the projects folder, with $N for a session id.
type home struct {
	*testing.T
	dir string
}

func newHome(t *testing.T, files map[string]string) home {
	h := home{t, t.TempDir()}
	for name, content := range files {
		h.write(name, content)
	}
	return h
}

func (h home) path(name string) string {
	return filepath.Join(h.dir, ".claude", "projects", os.Expand(name, func(n string) string { return sessionID(int(n[0] - '0')) }))
}

func (h home) write(name, content string) {
	h.Helper()
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.must(os.WriteFile(h.path(name), []byte(content), 0o600))
}

func (h home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) equal(what string, got, want any) {
	h.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		h.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func (h home) session(n int) *session {
	h.Helper()
	s := findStore(h.Context(), h.path(""), reader.Ignore).byID(sessionID(n))
	if s == nil {
		h.Fatalf("session %d is not found", n)
	}
	return s
}

func (h home) describe(n int) thread.Session {
	h.Helper()
	described, err := h.session(n).Describe(h.Context())
	h.must(err)
	return described
}

func (h home) opened(t *thread.Thread, err error) *thread.Thread {
	h.Helper()
	h.must(err)
	h.Cleanup(func() { h.must(t.Close()) })
	return t
}

func (h home) open(n int) *thread.Thread {
	return h.opened(h.session(n).Open(h.Context(), reader.Options{}))
}

// print puts a thread on one line, and its warnings after it.
func (h home) print(t *thread.Thread) string {
	var words []string
	for _, e := range readertest.Events(h, t) {
		words = append(words, printEvent(&e))
	}
	for _, warning := range t.Warnings {
		words = append(words, "warn "+warning.Code)
	}
	return strings.Join(words, " | ")
}

func printEvent(e *thread.Event) string {
	mark := func(holds bool, text string) string {
		if holds {
			return text
		}
		return ""
	}
	label := thread.JoinNonEmpty(" ", mark(e.Kind != thread.Message && e.Kind != thread.ToolCall && e.Kind != thread.Notice, e.Kind.String()), e.Role.String(), e.Name)
	words := []string{mark(e.Abandoned, "abandoned"), mark(e.SideBranch, "side"), mark(e.Gap, "gap"), label + ":", e.Text}
	if tool := e.Tool; tool != nil {
		words = append(words, tool.Subject, tool.Plan)
		if r := tool.Result; r != nil {
			words = append(words, "->", r.Text, mark(r.Error, fmt.Sprint("!", r.ExitCode)))
		}
		words = append(words, mark(tool.Denied, "denied"), mark(tool.UserWords != "", "said="+tool.UserWords), mark(tool.Background, "&"))
	}
	if e.Workflow != nil {
		words = append(words, "run="+e.Workflow.RunID)
	}
	words = append(words, mark(e.Subagent != "", "@"+e.Subagent), mark(e.Task != "", "task="+e.Task), e.Status)
	return thread.Shown(thread.JoinNonEmpty(" ", words...))
}
