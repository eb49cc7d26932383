package claude

import (
	"bytes"
	"compress/gzip"
	"errors"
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

var hello = transcript(user("Hi"), says("Hello"))

func packed(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return out.String()
}

func TestFind(t *testing.T) {
	h := newHome(t, map[string]string{
		"-shop/$1.jsonl": hello, "-shop/$1.jsonl.gz": packed(hello), "-shop/$2.jsonl.gz": packed(hello), "-other/$3.jsonl": hello,
		"-shop/$4.superseded-1.jsonl": hello, "-shop/agent-a.jsonl": hello, "-shop/memory/$5.jsonl": hello,
		"../../foreign/$6.jsonl": `{"type":"session.start","id":"a","parentId":null}`,
	})
	for root, want := range map[string]string{"..": "3.jsonl 1.jsonl 2.jsonl.gz", "": "3.jsonl 1.jsonl 2.jsonl.gz", "-shop": "5.jsonl 1.jsonl 2.jsonl.gz", "../../foreign": "", "../..": "", "-shop/$1.jsonl": ""} {
		var names []string
		for _, handle := range New().Find(t.Context(), h.path(root), func(w thread.Warning) { t.Error(w) }) {
			names = append(names, strings.TrimPrefix(filepath.Base(handle.Location().Path), sessionID(0)[:uuidLength-1]))
		}
		h.equal(root, strings.Join(names, " "), want)
	}
	moved := reader.Env{Home: "/home/dev", Vars: func(name string) string { return map[string]string{"CLAUDE_CONFIG_DIR": h.dir}[name] }}
	app := filepath.FromSlash("/home/dev/.config/Claude/")
	h.equal("roots", New().Roots(moved), []string{filepath.Join(h.dir, "projects"), app + coworkFolder, app + desktopFolder})
	readertest.Conform(t, New(), h.dir)
}

func TestDetect(t *testing.T) {
	h := newHome(t, map[string]string{
		"-shop/$1.jsonl": transcript(user("Hi"), continuedIn(2)), "-other/$2.jsonl": transcript(says("Go") + `,"uuid":"n","parentUuid":"u0"`),
		"../../copy.txt":                   transcript(row("enqueue", "Hi", ""), user("Hi")+`,"sessionId":"own"`),
		"-shop/$1/subagents/agent-a.jsonl": transcript(user("Task") + `,"isSidechain":true,"agentId":"a"`),
	})
	for path, want := range map[string]string{"-other/$2.jsonl": sessionID(2) + " user: Hi | assistant: Go", "../../copy.txt": "own user: Hi", "-shop/$1/subagents/agent-a.jsonl": "agent-a user: Task"} {
		handles, err := New().Detect(t.Context(), h.path(path))
		h.must(err)
		if len(handles) != 1 {
			t.Fatalf("%s: %d sessions", path, len(handles))
		}
		described, err := handles[0].Describe(t.Context())
		h.must(err)
		h.equal(path, described.ID+" "+h.print(h.opened(handles[0].Open(t.Context(), reader.Options{}))), want)
	}
}

func TestDescribe(t *testing.T) {
	ai, custom := `{"type":"ai-title","aiTitle":"AI"}`, `{"type":"custom-title","customTitle":"Mine"}`
	long := func(size int) string { return returns("a", strings.Repeat("x", size)) }
	for i, c := range []threadCase{
		of("/shop||Hi|1", user("Hi"), says("A"), `{"type":"mode","timestamp":"2027-01-01T00:00:00Z"}`),
		of("/shop|Mine|Hi|0", user("Hi"), custom, ai),
		of("/shop|AI|Hi|3", user("Hi"), ai, long(900<<10), says("A")),
		of("/shop|AI|Hi|3", user("Hi"), ai, long(farthestLook*3/2), says("A")),
		of("/shop||Hi|1", user("Hi"), says("A"), `{"type":"api-request-blob","message":"`+strings.Repeat("x", 3*tailWindow)+`"}`),
		of("/shop||Hi|3", row("enqueue", "Q", ""), user("Body")+meta, user("<command-name>/clear</command-name>"), user("Hi")),
		of("/shop||/tidy|1", user("<command-name>/clear</command-name>"), user("<command-name>/tidy</command-name>")),
		of("/shop|AI|Hi|2", user("Hi")+`,"cwd":"/old"`, `{"type":"relocated","relocatedCwd":"/shop"}`, long(3*tailWindow), ai),
		of("/shop||/tidy a.go|1", user("<command-message>tidy</command-message><command-name>/tidy</command-name><command-args>a.go</command-args>"), user("Hi")),
		of("/shop||Hi|0", user(`<channel source="chat">Hi</channel>`)+meta+origin("channel")),
		of("/shop||Hi|1", user("Wake up")+origin("timer"), user("Hi")),
		of("/shop|Count them||1", user(`<teammate-message teammate_id="lead" summary="Count them">`+"\nAll of them.\n</teammate-message>"), says("A")),
		of("/shop|All of them.||0", user(`<teammate-message teammate_id="lead">All of them.</teammate-message>`)),
		of("/shop||Hi|1", user("Hi")+`,"cwd":"/old"`, says("A")),
		of("/shop||Hi|2", user("Hi")+`,"cwd":"/old"`, says("A")+`,"cwd":"/shop/sub"`, says("A")+`,"cwd":"/var"`),
		of("/shop/sub||Hi|0", user("Hi")+`,"cwd":"/shop/sub"`),
		of("/shop|Leaf|Hi|1", `{"type":"summary","summary":"Other","leafUuid":"z"}`, user("Hi")+`,"uuid":"leaf"`),
	} {
		file := transcript(c.records...)
		h := newHome(t, map[string]string{"-shop/$1.jsonl": file, "-shop/$2.jsonl.gz": packed(file), "-shop/$3.jsonl": `{"type":"summary","summary":"Leaf","leafUuid":"leaf"}`})
		for n := 1; n <= 2; n++ {
			d := h.describe(n)
			h.equal(fmt.Sprint(i, " in file ", n), fmt.Sprintf("%s|%s|%s|%.0f", d.Project, d.Title, d.FirstPrompt, d.LastActivity.Sub(epoch).Seconds()), c.want)
		}
	}

	h := newHome(t, map[string]string{
		"-shop/$1.jsonl":             transcript(user("Hi")+`,"permissionMode":"plan","forkedFrom":{"sessionId":"f"}`, says("A")+`,"gitBranch":"fix"`, strings.Replace(says("E"), "opus", "<synthetic>", 1), ai, `{"type":"cost-state","totalCostUSD":1.5}`),
		"-shop/$1/custom-title.json": `{"customTitle":"Beside"}`,
		"-shop/$2.jsonl":             "", "-shop/$3.jsonl": ai, "-shop/$4.jsonl": transcript(user("Warmup") + `,"isSidechain":true`), "-shop/$5.jsonl": "{\"ty\n",
	})
	d := h.describe(1)
	h.equal("facts", []any{d.Title, d.Model, d.Mode, d.Branch, d.Version, d.Cost, d.ForkedFrom, d.Created}, []any{"Beside", "opus", "plan", "fix", "2.1.300", 1.5, "f", epoch})
	for n, want := range map[int]error{2: reader.ErrNoSession, 3: reader.ErrNoSession, 4: reader.ErrNoSession, 5: errOnlyDamage} {
		if _, err := h.session(n).Describe(t.Context()); !errors.Is(err, want) {
			t.Errorf("session %d: %v, want %v", n, err, want)
		}
	}
}

func TestContinuation(t *testing.T) {
	const bg = `,"sessionKind":"bg"`
	old := []string{user("First"), compacted, user("S") + isSummary, continuedIn(2)}
	successor := transcript(compacted+`,"uuid":"u1"`+bg, user("S")+isSummary+`,"uuid":"u2"`+bg, user("Next")+`,"uuid":"n"`+bg)
	const whole = "user: First | compaction: S | user: Next"
	for name, c := range map[string]struct {
		old             []string
		successor, want string
		hidden          bool
	}{
		"plain":          {old, successor, whole, true},
		"not background": {old, strings.ReplaceAll(successor, bg, ""), whole, true},
		"long tail":      {append(old[:4:4], `{"type":"file-history-snapshot","x":"`+strings.Repeat("x", 2*tailWindow)+`"}`), successor, whole, true},
		"resumed too":    {append(old[:4:4], user("Aside"), says(strings.Repeat("x", 2*tailWindow))), successor, whole, false},
		"loop":           {old, successor + continuedIn(1) + "\n", whole, false},
		"stub":           {old, `{"type":"ai-title","aiTitle":"T"}`, "user: First | compaction: S", false},
		"gone":           {old[:1], successor, "compaction: S | user: Next | warn missing_history", false},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, map[string]string{"-shop/$1.jsonl": transcript(c.old...), "-other/$2.jsonl": c.successor})
			for n := range smallStore {
				h.write("-many/"+sessionID(100+n)+".jsonl", hello)
			}
			h.equal("hidden", h.describe(1).ContinuedIn != "", c.hidden)
			h.equal("thread", h.print(h.open(2)), c.want)
			linked := h.session(2)
			h.equal("files", len(linked.Files(t.Context(), reader.Scope{})), 1+len(h.session(2).Predecessors(t.Context())))
			h.equal("thread after Files", h.print(h.opened(linked.Open(t.Context(), reader.Options{}))), c.want)
		})
	}

	h := newHome(t, map[string]string{
		"-shop/$1.jsonl.gz": packed(transcript(old...)), "-other/$2.jsonl": successor + continuedIn(3) + "\n",
		"-other/$3.jsonl": transcript(says("Last") + `,"uuid":"l","parentUuid":"n"`), "-shop/$1/subagents/agent-a.jsonl": hello,
	})
	h.must(os.Chtimes(h.path("-other/$2.jsonl"), time.Time{}, epoch.AddDate(-1, 0, 0)))
	h.equal("three files", h.print(h.open(3)), whole+" | assistant: Last")
	h.equal("subagents of the first", len(h.session(3).Subagents(t.Context(), reader.Ignore)), 1)
}

func TestSubagents(t *testing.T) {
	const side, old = `,"isSidechain":true`, `,"version":"1.0.128"`
	owned := side + `,"sessionId":"` + sessionID(2) + `"`
	h := newHome(t, map[string]string{
		"-shop/$1.jsonl": transcript(user("Go"), calls("a", "Agent", "{}"), returns("a", "Async agent launched"), calls("b", "SendMessage", `{"to":"scout"}`), user(notice("x", "<summary>End</summary>"))),
		"-shop/$1/subagents/agent-x.jsonl": transcript(user("Go"), calls("a", "Agent", "{}"),
			strings.Replace(returns("a", "Forked"), "}]", "},"+textBlock("<fork-boilerplate>Rules</fork-boilerplate>\n\nYour directive: Look")+"]", 1)),
		"-shop/$1/subagents/agent-x.meta.json":      `{"toolUseId":"a","name":"scout","description":"Scout"}`,
		"-shop/$1/subagents/agent-acompact-1.jsonl": hello,

		"-shop/$2.jsonl":      transcript(calls("a", "Task", `{"description":"Zoom"}`), returns("a", "12")+`,"toolUseResult":{"agentId":"y"}`),
		"-shop/agent-y.jsonl": transcript(says("12") + owned),
		"-shop/agent-w.jsonl": transcript(says("Ready") + owned),
		"-shop/agent-v.jsonl": transcript(user("Warmup")+owned, says("Ready")+owned),

		"-shop/$3.jsonl": transcript(calls("a", "Task", `{"description":"A","prompt":"One"}`)+old, calls("b", "Task", `{"description":"B","prompt":"Two"}`),
			user("Two")+side+`,"parentUuid":null`, user("One")+side+`,"parentUuid":null`, says("2")+side+`,"parentUuid":"u2"`, says("1")+side+`,"parentUuid":"u3"`),
	})
	one, two := inlineID(&item{id: hash([]byte("u3"))}), inlineID(&item{id: hash([]byte("u2"))})
	for n, want := range map[int][]string{
		1: {"user: Go | Agent: -> Async agent launched & @x task=x | SendMessage: @x | notification: End @x task=x completed", "Scout = Agent: -> Forked | user: Look"},
		2: {"Task: Zoom -> 12 @y", "Zoom = assistant: 12"},
		3: {"Task: A @" + one + " | Task: B @" + two, "B = user: Two | assistant: 2", "A = user: One | assistant: 1"},
	} {
		s, got := h.session(n), []string{h.print(h.open(n))}
		for _, a := range s.Subagents(t.Context(), func(w thread.Warning) { t.Error(w) }) {
			got = append(got, a.Description+" = "+h.print(h.opened(s.OpenSubagent(t.Context(), a, reader.Options{}))))
		}
		h.equal(fmt.Sprint("session ", n), got, want)
	}
	readertest.Conform(t, New(), h.dir)
}

func TestSpilledOutputIsReadOnlyFromTheSessionsFolder(t *testing.T) {
	preview := func(path string) string { return spillOpening + "\nFull output saved to: " + path + "\n" }
	h := newHome(t, map[string]string{"-shop/secret.txt": "secret", "-shop/$1/tool-results/a.txt.gz": packed("whole"), "-shop/$1/custom-title.json": "{}"})
	outside := preview(h.path("-shop/secret.txt"))
	h.write("-shop/$1.jsonl", transcript(calls("a", "A", "{}"), returns("a", preview(`C:\elsewhere\a.txt`)), calls("b", "B", "{}"), returns("b", outside)))
	h.equal("thread", h.print(h.open(1)), "A: -> whole | B: -> "+outside)
	for scope, want := range map[reader.Scope]string{{Spilled: true}: "tool-results/a.txt.gz", {Sidecars: true}: "custom-title.json"} {
		h.equal("files", h.session(1).Files(t.Context(), scope), []string{h.path("-shop/$1.jsonl"), h.path("-shop/$1/" + want)})
	}
	readertest.Conform(t, New(), h.dir)
}

func TestRuns(t *testing.T) {
	launch := func(task string) string {
		return returns(task, "ok") + `,"toolUseResult":{"runId":"wf_1","taskId":"` + task + `"}`
	}
	first := []string{calls("w1", "Workflow", "{}"), launch("w1"), user(notice("w1", ""))}
	const snapshot = `{"taskId":"w1","status":"killed","phases":[{"title":"P"},{"title":"Q"}],"workflowProgress":[{"type":"workflow_agent","agentId":"b","state":"done","cached":true}]}`
	for _, c := range []struct {
		snapshot string
		threadCase
	}{
		{snapshot, of("killed [{1 w1 2 completed}] P: b=cached a=done Q: c=stopped", first...)},
		{"{", of("completed [{1 w1 2 completed}] P: a=done b=error Q: c=stopped", first...)},
		{snapshot, of("unknown [{1 w1 2 completed} {3 w2 0 }] P: a=done b=error Q: c=started", append(first, calls("w2", "Workflow", "{}"), launch("w2"))...)},
		{snapshot, of("killed [] P: b=cached a=done Q: c=stopped", user("Hi"))},
	} {
		h := newHome(t, map[string]string{
			"-shop/$1.jsonl": transcript(c.records...), "-shop/$1/workflows/wf_1.json": c.snapshot,
			"-shop/$1/subagents/workflows/wf_1/journal.jsonl": `{"type":"launched"}
{"type":"started","agentId":"a","phase":"P"}
{"type":"started","agentId":"b","phase":"P"}
{"type":"result","agentId":"a"}
{"type":"failed","agentId":"b"}
{"type":"started","agentId":"c","phase":"Q"}`,
		})
		warned := false
		runs, err := h.session(1).Runs(t.Context(), h.open(1), func(thread.Warning) { warned = true })
		h.must(err)
		if len(runs) != 1 {
			t.Fatalf("runs: %v", runs)
		}
		got := fmt.Sprint(runs[0].Status, " ", runs[0].Launches)
		for _, phase := range runs[0].Phases {
			got += " " + phase.Title + ":"
			for _, a := range phase.Agents {
				got += " " + a.ID + "=" + a.State
			}
		}
		h.equal("run", got, c.want)
		h.equal("warned", warned, c.snapshot == "{")
	}
}
