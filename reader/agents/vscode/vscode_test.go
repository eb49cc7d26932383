package vscode

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/reader/readertest"
	"clew/thread"
)

const (
	home     = "testdata/home"
	storage  = ".config/Code/User/workspaceStorage/"
	log      = storage + "a1/chatSessions/hives.jsonl"
	document = ".config/Code - Insiders/User/workspaceStorage/b2/chatSessions/honey.json"
)

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, log, document, storage+"a1/workspace.json")
}

func brief(t *testing.T, name, content, agent string) string {
	dir := readertest.WriteHome(t, map[string]string{storage + "w/chatSessions/" + name: content})
	return readertest.Brief(t, readertest.OpenThread(t, New(), dir, "s1", agent))
}

func TestReplay(t *testing.T) {
	const start = `{"kind":0,"v":{"requests":[]}}` + "\n"
	push := func(id, more string) string {
		return fmt.Sprintf(`{"kind":2,"k":["requests"],"v":[{"requestId":%[1]q,"message":%[1]q}]%s}`+"\n", id, more)
	}
	reply := func(request int, text, more string) string {
		return fmt.Sprintf(`{"kind":2,"k":["requests",%d,"response"],"v":[{"value":%q}]%s}`+"\n", request, text, more)
	}
	const hide = `{"kind":1,"k":["requests",0,"shouldBeRemovedOnSend"],"v":{"requestId":"a"}}` + "\n"
	for _, c := range [][2]string{
		{start + push("a", "") + reply(0, "He", "") + reply(0, "Hel", `,"i":0`) + reply(0, "lo", ""), "user: a | assistant: Hello"},
		// A request that is cut off is abandoned, unless it comes back.
		{start + push("a", "") + reply(0, "A", "") + `{"kind":2,"k":["requests"],"i":0}` + "\n" + push("b", "") + reply(0, "B", ""), "~user: a | ~assistant: A | user: b | assistant: B"},
		{start + push("a", "") + push("b", "") + push("b", `,"i":0`), "~user: a | user: b"},
		{start + push("a", "") + hide, "~user: a"},
		{start + push("a", "") + hide + `{"kind":1,"k":["requests",0,"shouldBeRemovedOnSend"]}`, "user: a"},
		{start + push("a", "") + hide + `{"kind":3,"k":["requests",0,"shouldBeRemovedOnSend"]}`, "user: a"},
		{start + push("a", "") + strings.Replace(hide, `"a"`, `"a","afterUndoStop":"u"`, 1), "user: a"},
		// A lost line costs only what it held.
		{start + push("a", "")[:30] + "\n" + reply(0, "A", "") + push("b", "") + reply(1, "B", ""), "assistant: A | user: b | assistant: B | !damaged"},
		{start[:9] + "\n" + push("a", "") + reply(0, "A", "")[:20], "user: a | !damaged | !cut_tail"},
		{start + push("a", "") + reply(4, "X", ""), "user: a | !gap"},
		{`{"kind":9}`, "!not_understood"},
	} {
		if got := brief(t, "s1.jsonl", c[0], ""); got != c[1] {
			t.Errorf("%s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func invocation(id, name, more string) string {
	return fmt.Sprintf(`{"kind":"toolInvocationSerialized","toolCallId":%q,"toolId":%q%s}`, id, name, more)
}

// rounds returns the result of a request, given the id, name, arguments and result value of each call.
func rounds(calls ...[4]string) string {
	var made, results []string
	for _, c := range calls {
		made = append(made, fmt.Sprintf(`{"id":"%s__vscode-1","name":%q,"arguments":%q}`, c[0], c[1], c[2]))
		results = append(results, fmt.Sprintf(`"%s__vscode-1":{"content":[{"value":%s}]}`, c[0], c[3]))
	}
	return fmt.Sprintf(`,"result":{"metadata":{"toolCallRounds":[{"toolCalls":[%s]}],"toolCallResults":{%s}}}`, strings.Join(made, ","), strings.Join(results, ","))
}

func TestReplies(t *testing.T) {
	const (
		fence    = "{\"value\":\"\\n```\\n\"}"
		edit     = fence + `,{"kind":"undoStop"},{"kind":"textEditGroup","uri":{"scheme":"file","path":"/c:/a"}},` + fence
		terminal = `,"toolSpecificData":{"kind":"terminal","commandLine":{"original":"cd . && ls","toolEdited":"ls"},"terminalCommandOutput":{"text":"no"},"terminalCommandState":{"exitCode":2}}`
		answers  = `{"answers":{"Glaze":{"selected":["ash","tin"],"freeText":"or none"},"Heat":{"skipped":true}}}`
		form     = `{"kind":"questionCarousel","resolveId":"q","questions":[{"id":"a"},{"id":"b"}],"data":{"b":"low","a":{"selectedValues":["ash","tin"]}}}`
		tree     = `{"node":{"children":[{"text":"a"},{"children":[{"text":"b"},{"text":"c","lineBreakBefore":true}]}]}}`
	)
	read := [4]string{"r", "read_file", `{"filePath":"/a"}`, tree}
	for _, c := range [][3]string{
		// Text.
		{`{"value":"See "},{"kind":"inlineReference","inlineReference":{"uri":{"path":"/x/a.go"}}},{"kind":"novel"},{"value":"."}`, "", "assistant: See `a.go`."},
		{`{"kind":"thinking","value":["h","m"]},` + fence + `,{"value":"code"},` + fence, "", "thinking: hm | assistant: ```\ncode\n```"},
		// Edits count once, with or without a call.
		{invocation("e", "copilot_replaceString", "") + "," + edit, rounds([4]string{"e", "replace_string_in_file", `{"filePath":"C:\\a"}`, `"done"`}), `copilot_replaceString edit:C:\a -> ok: done`},
		{invocation("e", "copilot_replaceString", "") + "," + edit, "", "copilot_replaceString edit:c:/a -> ok: "},
		{edit + "," + edit, "", "textEditGroup edit:c:/a -> ok: "},
		{invocation("e", "copilot_multiReplaceString", ""), rounds([4]string{"e", "multi_replace_string_in_file", `{"replacements":[{"filePath":"/a"},{"filePath":"/b"}]}`, `"String replacement failed"`}),
			"copilot_multiReplaceString edit:/a edit:/b -> error: String replacement failed"},
		{invocation("e", "copilot_insertEdit", "") + "," + invocation("i", "vscode_editFile_internal", "") + "," + fence + `,{"kind":"undoStop"},` + fence +
			`,{"kind":"textEditGroup","uri":{"path":"/a"}},` + fence + `,{"value":"code"}`, "", "copilot_insertEdit edit:/a -> ok:  | assistant: ```\ncode"},
		{`{"kind":"workspaceEdit","edits":[{"oldResource":{"path":"/a"}}]},{"kind":"externalEdit","editKind":"create","uri":{"path":"/b"}}`, "", "workspaceEdit delete:/a -> ok:  | externalEdit write:/b -> ok: "},
		// The person's answers: in the result, in the form while the request runs, and in a form without a call.
		{invocation("q", "vscode_askQuestions", ""), rounds([4]string{"q", "vscode_askQuestions", "{}", fmt.Sprintf("%q", answers)}), "vscode_askQuestions -> ok (ash, tin, or none): " + answers},
		{invocation("q", "vscode_askQuestions", "") + "," + form, "", "vscode_askQuestions -> ok (ash, tin\nlow): ash, tin\nlow"},
		{form, "", "questionCarousel -> ok (ash, tin\nlow): ash, tin\nlow"},
		{`{"kind":"planReview","content":"1. Fire","data":{"rejected":true,"feedback":"too hot"}}`, "", "planReview -> denied (too hot): too hot"},
		{`{"kind":"hook","stopReason":"no pushing"}`, "", "extra hook: no pushing"},
		// Pairing by order: over all calls, or where one has no part, among those of an action.
		{invocation("x", "copilot_readFile", ""), rounds(read), "copilot_readFile read:/a -> ok: ab\nc"},
		{invocation("x", "copilot_readFile", ""), rounds([4]string{"t", "think", "{}", `"T"`}, read), "copilot_readFile read:/a -> ok: ab\nc | extra unpaired_call: think {}\nT"},
		// Outcomes.
		{invocation("x", "run_in_terminal", terminal), "", "run_in_terminal `ls` -> exit 2: no"},
		{invocation("x", "fetch", `,"isConfirmed":{"type":0}`) + "," + invocation("y", "fetch", `,"isComplete":false`), "", "fetch -> denied:  | fetch"},
		{invocation("x", "mcp_shot", `,"resultDetails":{"isError":true,"output":[{"isText":true,"value":"bad"},{"mimeType":"image/png","value":"QUJD"}]}`), "", "mcp_shot -> error: bad\n[image]"},
		{"", `,"modelState":{"value":2}`, "notice interrupt: [cancelled]"},
		{"", `,"result":{"errorDetails":{"message":"429"}}`, "notice api_error: 429"},
		// An older build's subagent stays out of the thread and of the pairing.
		{invocation("s", "runSubagent", "") + "," + invocation("x", "copilot_readFile", `,"fromSubAgent":true`), rounds([4]string{"z", "runSubagent", "{}", `"found"`}), "runSubagent @s -> ok: found"},
	} {
		content := `{"requests":[{"message":{"text":"go"},"response":[` + c[0] + "]" + c[1] + "}]}"
		if got := brief(t, "s1.json", content, ""); got != "user: go | "+c[2] {
			t.Errorf("%s\n got %q\nwant %q", content, got, c[2])
		}
	}
}

func TestRepeatedTextIsNoCopy(t *testing.T) {
	content := `{"requests":[{"requestId":"request_` + strings.Repeat("7", 36) + `","response":[{"value":"Again."},` + invocation("x", "fetch", "") + `,{"value":"Again."}]}]}`
	dir := readertest.WriteHome(t, map[string]string{storage + "w/chatSessions/s1.json": content})
	if events := readertest.Events(t, readertest.OpenThread(t, New(), dir, "s1", "")); events[0].UUID == events[2].UUID {
		t.Errorf("both have the id %q", events[0].UUID)
	}
}

func TestCutDocument(t *testing.T) {
	content := `{"requests":[{"message":"a","response":[{"value":"A"}]},{"message":"b","response":[{"value":"B`
	if got := brief(t, "s1.json", content, ""); got != "user: a | assistant: A | user: b | !damaged" {
		t.Errorf("got %q", got)
	}
}

func TestSubagentAndUsage(t *testing.T) {
	main := readertest.OpenThread(t, New(), home, "hives", "")
	if got := readertest.Brief(t, main); got != "user: Weigh the hives. | assistant: Sending a helper. | runSubagent @t1 -> ok: 40 kg. | compaction: The hives were weighed." {
		t.Errorf("main thread: %q", got)
	}
	if u := main.Usage; len(u) != 1 || u[0].Input != 90 || u[0].Output != 9 {
		t.Errorf("usage: %+v", u)
	}
	if got := readertest.Brief(t, readertest.OpenThread(t, New(), home, "hives", "t1")); got != "user: Find the weights. | copilot_readFile read:/work/bee hives/scale.csv -> ok:  | assistant: 40 kg." {
		t.Errorf("subagent: %q", got)
	}
}

func list(t *testing.T, home string) (lines []string) {
	for _, s := range readertest.Catalog(t, New(), home).Sessions(t.Context(), catalog.Filter{}) {
		lines = append(lines, fmt.Sprint([]any{s.ID, s.Project, s.Title, s.Model, s.Mode, s.LastActivity.Second()}))
	}
	return lines
}

func TestListing(t *testing.T) {
	want := []string{"[hives /work/bee hives Hive weights large agent 7]", "[honey c:/src Label the jars. large  2]"}
	if diff := cmp.Diff(want, list(t, home)); diff != "" {
		t.Error(diff)
	}
}

func TestNewestCopyWins(t *testing.T) {
	for _, order := range [][2]string{{"a", "b"}, {"b", "a"}} {
		got := list(t, readertest.WriteHome(t, map[string]string{
			storage + order[0] + "/chatSessions/s1.json": `{"requests":[{"message":"old","timestamp":1000}]}`,
			storage + order[1] + "/chatSessions/s1.json": `{"requests":[{"message":"new","timestamp":2000}]}`,
		}))
		if !slices.Equal(got, []string{"[s1  new   2]"}) {
			t.Errorf("%v: got %q", order, got)
		}
	}
}

func TestDetect(t *testing.T) {
	for file, id := range map[string]string{log: "hives", document: "honey"} {
		if handles, err := New().Detect(t.Context(), filepath.Join(home, file)); err != nil || len(handles) != 1 || handles[0].Location().ID != id {
			t.Errorf("%s: %v, %v", file, handles, err)
		}
	}
}

func TestRoots(t *testing.T) {
	for system, base := range map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "AppData/Roaming"} {
		if roots := New().Roots(reader.Env{Home: "/h", OS: system}); !slices.Contains(roots, filepath.Join("/h", base, "Code - Insiders", "User")) {
			t.Errorf("%s: %v", system, roots)
		}
	}
}

func TestAButtonIsNoPrompt(t *testing.T) {
	readertest.Same(t, brief(t, "s1.json", `{"requests":[{"message":"@agent Continue","confirmation":"Continue"}]}`, ""), "notice command: @agent Continue")
}

func TestUsageCountsOneForm(t *testing.T) {
	const request = `{"requests":[{"message":"a","modelId":"copilot/auto","promptTokens":90,"completionTokens":9,` +
		`"result":{"metadata":{"promptTokens":90,"outputTokens":3,"resolvedModel":"large"}}}]}`
	dir := readertest.WriteHome(t, map[string]string{storage + "w/chatSessions/s1.json": request})
	readertest.Same(t, readertest.OpenThread(t, New(), dir, "s1", "").Usage, []thread.Usage{{Model: "large", Input: 90, Output: 9}})
}

func sessionOf(t *testing.T, name, content string) *kit.Session {
	dir := readertest.WriteHome(t, map[string]string{storage + "w/chatSessions/" + name: content})
	return kit.SessionOf(New().Find(t.Context(), filepath.Join(dir, storage, ".."), reader.Ignore)[0])
}

type wordFilter string

func (w wordFilter) Index(raw []byte) int { return bytes.Index(raw, []byte(w)) }

func TestScreeningJoinsPieces(t *testing.T) {
	const (
		start = `{"kind":0,"v":{"requests":[{"message":"a","response":[{"value":"ten"}]}]}}` + "\n"
		more  = `{"kind":2,"k":["requests",0,"response"],"v":[{"kind":"undoStop"},{"value":"mo"},{"value":"ku"}]}` + "\n"
		tree  = `{"kind":1,"k":["requests",0,"result"],"v":{"metadata":{"toolCallResults":{"c":{"content":[{"value":{"node":{"children":[{"text":"tenmo"},{"text":"ku"}]}}}]}}}}}` + "\n"
	)
	for _, c := range []struct {
		name, content string
		byDefault     bool
		want          bool
	}{
		{"s.jsonl", start, false, false},
		{"s.jsonl", start + more, true, true},
		{"s.jsonl", start + more + `{"kind":2,"k":["requests"],"i":0}` + "\n", true, true},
		{"s.jsonl", start + strings.Replace(more, `"v"`, `"i":0,"v"`, 1), true, false},
		{"s.jsonl", start + `{"kind":2,"k":["requests",0,"response"],"v":[{"value":"x"}]}` + "\n" + strings.Replace(more, `"v"`, `"i":1,"v"`, 1), true, true},
		{"s.jsonl", start + `{"kind":1,"k":["requests",0,"response",1],"v":{"value":"moku"}}` + "\n", true, true},
		{"s.jsonl", start + tree, true, false},
		{"s.jsonl", start + tree, false, true},
		{"s.json", `{"requests":[{"response":[{"value":"ten"},` + "\n" + `{"value":"moku"}]}]}`, true, true},
		{"s.json", `{"requests":[{"response":[{"value":"ten"}]},{"response":[{"value":"moku"}]}]}`, true, false},
	} {
		got, err := sessionOf(t, c.name, c.content).MayMatch(t.Context(), wordFilter("tenmoku"), reader.Scope{DefaultFieldsOnly: c.byDefault})
		if got != c.want || err != nil {
			t.Errorf("%s: got %v, %v", c.content, got, err)
		}
	}
}

func TestEndsDescribeAsTheWholeDoes(t *testing.T) {
	const title = `{"kind":1,"k":["customTitle"],"v":"Named"}` + "\n"
	response := fmt.Sprintf(`[{"value":%q}]`, strings.Repeat(`"customTitle": "no", {"requestId": "no"} `, 200))
	var requests, ops []string
	for i := range 120 {
		request := fmt.Sprintf(`{"requestId":"r%d","timestamp":%d,"message":{"text":"p%[1]d"},"modelId":"copilot/m%[1]d"`, i, 1000+i*60_000)
		state := fmt.Sprintf(`{"completedAt":%d}`, 9000+i*60_000)
		requests = append(requests, request+`,"response":`+response+`,"modelState":`+state+"}")
		ops = append(ops, fmt.Sprintf(`{"kind":2,"k":["requests"],"v":[%s}]}`+"\n"+`{"kind":2,"k":["requests",%d,"response"],"v":%s}`+"\n"+
			`{"kind":1,"k":["requests",%[2]d,"modelState"],"v":%[4]s}`+"\n", request, i, response, state))
	}
	const empty = `{"kind":0,"v":{"creationDate":500,"requests":[]}}` + "\n"
	for name, content := range map[string]string{
		"document.json":   `{"creationDate": 500, "requests": [` + strings.Join(requests, ",\n") + `], "customTitle": "Named"}`,
		"snapshot.jsonl":  `{"kind":0,"v":{"creationDate":500,"customTitle":"Named","requests":[` + strings.Join(requests, ",") + "]}}\n",
		"early.jsonl":     empty + ops[0] + title + strings.Join(ops[1:], ""),
		"in-middle.jsonl": empty + strings.Join(ops[:60], "") + title + strings.Join(ops[60:], ""),
		"late.jsonl":      empty + strings.Join(ops, "") + title,
	} {
		s := sessionOf(t, name, content)
		if !readEnds(s, func(string, thread.Origin) bool { return true }) {
			t.Errorf("%s is read whole", name)
		}
		fromEnds, err := s.Describe(t.Context())
		readertest.Must(t, err)
		s.Records = kit.Replay{Read: readChat}
		whole, err := s.Describe(t.Context())
		readertest.Must(t, err)
		readertest.Same(t, fromEnds, whole)
		readertest.Same(t, []string{whole.Title, whole.FirstPrompt, whole.Model}, []string{"Named", "p0", "m119"})
	}
}
