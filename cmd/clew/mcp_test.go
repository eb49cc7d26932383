package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"clew/outline/budget"
)

// connectMCP starts the binary as a server for a home, and returns the SDK's client of it.
func connectMCP(t *testing.T, home string, flags ...string) *mcp.ClientSession {
	server := exec.Command("clew", append([]string{"mcp"}, flags...)...)
	server.Env, server.Dir = []string{"HOME=" + home, "USERPROFILE=" + home}, home
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// callTool takes a call as results spell it: the tool's name, a space and its input.
func callTool(t *testing.T, session *mcp.ClientSession, call string) (text string, failed bool) {
	t.Helper()
	name, input, _ := strings.Cut(call, " ")
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(input)})
	if err != nil {
		t.Fatalf("%s: %v", call, err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestMCPPageNamesEveryParameter(t *testing.T) {
	page := readFile(t, filepath.Join(docs, "mcp.md"))
	for tool, err := range connectMCP(t, t.TempDir()).Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		row := regexp.MustCompile("(?m)^\\| `" + tool.Name + "` .*\\|(.*)\\|$").FindStringSubmatch(page)
		for name := range tool.InputSchema.(map[string]any)["properties"].(map[string]any) {
			if row == nil || !strings.Contains(row[1], "`"+name+"`") {
				t.Errorf("mcp.md lacks %s of %s", name, tool.Name)
			}
		}
	}
}

func TestMCPTools(t *testing.T) {
	session := connectMCP(t, demoHome(t))
	for _, c := range []struct {
		call, want string
		failed     bool
	}{
		{`list_sources {}`, `claude-code`, false},
		{`list_sessions {"all":true,"limit":1,"skip":1}`, `(?s)^Hex ID.*\ne5469a01380a74 [^\n]*\n… 2 more lines omitted\n… continue with: list_sessions {"all":true,"limit":1,"skip":2}\n$`, false},
		{`list_sessions {"all":true,"query":"outage"}`, `\n0a9dca87d08c50 `, false},
		{`search {"query":"retry budget","all":true,"limit":1}`, `^c085cb640b26d0#1 [^\n]*\n$`, false},
		{`search {"query":"budget retry","all":true,"rank":true}`, `0a9dca87d08c50#8 `, false},
		{`search {"query":"--all"}`, `No match`, false},
		{`search {"query":"(","regex":true}`, `missing closing`, true},
		{`outline {"session":"c085cb640b26d0","errors":true}`, `#9 Bash go test ./gateway \[error\]`, false},
		{`read {"session":"c085cb640b26d0","entry":9,"context":1}`, `(?s)entry="8".*earned no retry.*entry="10"`, false},
		{`read {"session":"nonesuch"}`, `Unknown session`, true},
		{`read {"tokens":10}`, `at least 300`, true},
		{`recap {"session":"c085cb640b26d0"}`, `Keep the public API`, false},
		{`list_files {"session":"c085cb640b26d0"}`, `refund/worker.go`, false},
		{`blame {"path":"/home/dev/code/payments/refund/worker.go"}`, `c085cb640b26d0`, false},
		{`restore {"path":"/home/dev/code/payments/gateway/budget.go"}`, `(?s)^package gateway\n.*tenths.*\nExact as recorded`, false},
		{`restore {"path":"/home/dev/code/payments/gateway/budget.go","at":"c085cb640b26d0#5"}`, `tokens float64`, false},
		{`restore {"path":"/home/dev/code/payments/gateway/budget.go","output":"x"}`, `Unknown parameter "output"`, true},
		{`outline {"session":"c085cb640b26d0#9","context":1}`, `\n#8 [^\n]*\n#9 [^\n]*\n#10 [^\n]*\n… `, false},
		{`search {"query":"Ten times","all":true,"context":1}`, `(?m)^c085cb640b26d0#\d+ .* assistant- `, false},
		{`read {"session":"c085cb640b26d0","entry":"#9","context":null,"kind":null}`, `^<tool entry="9"`, false},
		{`outline {"session":"c085cb640b26d0","kind":"message, notice","last":"1","errors":"false"}`, `omitted\n#22 `, false},
		{`outline {"session":"c085cb640b26d0","kind":"[\"message\"]","first":1.0,"last":0}`, `\n#1 user[^\n]*\n… `, false},
		{`search {"query":"RETRY BUDGET","all":true,"caseSensitive":true}`, `^No match.* without case_sensitive=true`, false},
		{`outline {"role":"model"}`, "^Error: `role` must be one of user, assistant, both", true},
		{`outline {"last":1.5}`, "^Error: `last` must be a positive integer", true},
		{`outline {"errors":"yes"}`, "^Error: `errors` must be true or false", true},
		{`outline {"session":["a"]}`, "^Error: `session` must be of the type string", true},
		{`outline {"sesion":"a"}`, `Did you mean session\?`, true},
		{`outline [1]`, `must be a JSON object`, true},
		{`search {"query":null}`, "^Error: `query` is required", true},
		{`resume_command {"session":"c085cb640b26d0"}`, `claude --resume 6b4013ef-`, false},
		{`tags {"session":"c085cb640b26d0","tags":["a","b"]}`, `^a\nb\n$`, false},
		{`tags {"session":"c085cb640b26d0","tags":["a"],"remove":true}`, `^b\n$`, false},
		{`list_sessions {"all":true,"tag":["b"]}`, `\nc085cb640b26d0 [^\n]*\n$`, false},
	} {
		if text, failed := callTool(t, session, c.call); failed != c.failed || !regexp.MustCompile(c.want).MatchString(text) {
			t.Errorf("%s: failed is %v, text:\n%s", c.call, failed, text)
		}
	}
	for uri, want := range map[string]string{"clew://sessions/recent": "9e8043dccaab01", "clew://session/0a9dca87d08c50": "logs/friday.log"} {
		result, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil || !strings.Contains(result.Contents[0].Text, want) {
			t.Errorf("%s: %v, %v", uri, result, err)
		}
	}
	_, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "clew://session/nonesuch"})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); !ok || refusal.Code != jsonrpc.CodeInvalidParams {
		t.Errorf("an unknown session gives %#v", err)
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || tool.Annotations.ReadOnlyHint == (tool.Name == "tags") {
			t.Errorf("%+v, %v", tool, err)
		}
	}
}

func TestMCPResultsAreBoundedAndContinue(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	for i := range 40 {
		s.prompt(fmt.Sprintf("marker%d. %s", i, strings.Repeat("some more words ", 60)))
	}
	var notes strings.Builder
	for i := range 40 {
		fmt.Fprintf(&notes, "marker%d. and some more words\n", i)
	}
	s.call("Write", object{"file_path": "/work/shop/notes", "content": notes.String()})("", false)
	session := connectMCP(t, home)
	next := regexp.MustCompile(`… continue with: (.*)`)
	for call, tokens := range map[string]int{
		`read {"session":"` + s.hexID() + `"}`:                            5000,
		`outline {"session":"` + s.hexID() + `","tokens":900}`:            900,
		`search {"query":"marker","all":true,"tokens":900}`:               900,
		`search {"query":"marker2","all":true,"context":20,"tokens":900}`: 900,
		`restore {"path":"/work/shop/notes","tokens":300}`:                300,
	} {
		seen, pages := map[string]bool{}, 0
		for ; call != ""; pages++ {
			text, failed := callTool(t, session, call)
			if failed || budget.Cost(text) > tokens {
				t.Fatalf("%s: %d tokens:\n%s", call, budget.Cost(text), text)
			}
			for _, marker := range regexp.MustCompile(`marker\d+\.`).FindAllString(text, -1) {
				seen[marker] = true
			}
			call = strings.Join(next.FindStringSubmatch(text + "\n… continue with: ")[1:], "")
		}
		if len(seen) != 40 || pages < 2 {
			t.Errorf("%d prompts in %d pages", len(seen), pages)
		}
	}
}

func TestMCPServesOnAfterACancelledCall(t *testing.T) {
	session := connectMCP(t, demoHome(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "search", Arguments: json.RawMessage(`{"query":"a"}`)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if text, failed := callTool(t, session, `list_sessions {"all":true}`); failed {
		t.Error(text)
	}
}

// TestMCPDefinitionsAreSmallAndPlain holds them to what clients send with every request, and to what
// the strictest API takes.
func TestMCPDefinitionsAreSmallAndPlain(t *testing.T) {
	listed, err := connectMCP(t, t.TempDir()).ListTools(t.Context(), nil)
	succeed(t, err)
	definitions, err := json.Marshal(listed.Tools)
	succeed(t, err)
	tokens := budget.Estimate(string(definitions))
	t.Logf("%d tokens", tokens)
	if tokens > 4300 {
		t.Errorf("the definitions take %d tokens, over 4,300", tokens)
	}
	if refused := regexp.MustCompile(`"type":\[|additionalProperties|"(any|one|all)Of"|\$ref`).Find(definitions); refused != nil {
		t.Errorf("a schema has %s", refused)
	}
	if !strings.Contains(string(definitions), `"role":{"enum":["user","assistant","both"]`) {
		t.Error("role is no enum")
	}
}

// TestMCPNamesNoFlag matters to clients that refuse a shell flag which they have seen in a result.
func TestMCPNamesNoFlag(t *testing.T) {
	home, _, names := plantedHome(t)
	calls := slices.AppendSeq([]string{
		`recap {}`, `outline {"session":"nonesuch"}`, `outline {"session":"ID","after":900}`,
		`outline {"session":"ID","first":1,"last":1}`, `outline {"session":"ID","subagent":"1"}`,
		`read {"session":"ID","offset":"5"}`, `read {"session":"ID#1","entry":2}`, `read {"session":"ID#1","offset":"9000"}`,
		`search {"query":"a|b nonesuch","case_sensitive":true,"role":"user"}`, `search {"query":"(","regex":true}`,
		`search {"query":"nonesuch","session":"ID"}`, `search {"query":"a","all":true,"after":"0123456789abcd#1"}`,
		`list_sessions {"query":"nonesuch"}`, `list_sessions {"all":true,"project":"shop"}`, `list_sessions {"since":"soon"}`,
		`blame {"path":"/nonesuch"}`, `restore {"path":"/nonesuch"}`, `restore {"path":"FILE","at":"ID#1"}`,
		`restore {"path":"FILE","list":true}`, `tags {"session":""}`,
	}, maps.Keys(plantedCalls))
	flag := regexp.MustCompile("(^|[ (`])--[a-z]|`clew (read|outline|search|sessions|files|doctor)")
	for _, session := range []*mcp.ClientSession{connectMCP(t, home), connectMCP(t, t.TempDir())} {
		for _, call := range calls {
			text, _ := callTool(t, session, names.Replace(call))
			if flag.MatchString(text) && !strings.HasPrefix(text, "cd ") { // resume_command's is the client's own
				t.Errorf("%s:\n%s", call, text)
			}
		}
	}
}

func TestMCPAnswersPipedRequestsAfterAnyLine(t *testing.T) {
	const greeting = "\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`
	const request = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_sessions"}}`
	home := demoHome(t)
	for line, want := range map[string]string{
		"\r":                        "",
		"{bad json":                 `"id":null,"error":{"code":-32700`,
		`{"jsonrpc":"2.0","id":`:    `"id":null,"error":{"code":-32700`,
		"\xff\x00":                  `"id":null,"error":{"code":-32700`,
		`{"id":3} trailing`:         `"id":null,"error":{"code":-32700`,
		strings.Repeat("[", 17<<20): `"id":null,"error":{"code":-32700`,
		"42":                        `"id":null,"error":{"code":-32600`,
		"[]":                        `"id":null,"error":{"code":-32600`,
		`{"id":3,"method":"ping"}`:  `"id":null,"error":{"code":-32600`,
		"{\n \"jsonrpc\":\"2.0\",\n \"id\":3,\"method\":\"ping\"\n}": `"id":3,"result":{}`,
	} {
		var stdout strings.Builder
		proc := processIn(home, "mcp")
		proc.Stdout, proc.Stdin = &stdout, strings.NewReader(greeting+line+"\n"+request)
		status, got := run(t.Context(), proc), stdout.String()
		replies := strings.Split(strings.TrimSpace(got), "\n")
		notJSON := slices.ContainsFunc(replies, func(reply string) bool { return !json.Valid([]byte(reply)) })
		if status != 0 || notJSON || len(replies) != 2+min(len(want), 1) || !strings.Contains(got, want) || !strings.Contains(got, demoSession) {
			t.Errorf("after %.40q: status %d:\n%s", line, status, got)
		}
	}
}
