package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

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
		{`list_sessions {"all":true,"limit":1,"skip":1}`, `(?s)^Hex ID.*\ne5469a01380a74 [^\n]*\n… 2 more lines omitted; .* skip=2\n$`, false},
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
	session := connectMCP(t, home)
	next := regexp.MustCompile(`… continue with: (.*)`)
	for call, tokens := range map[string]int{
		`read {"session":"` + s.hexID() + `"}`:                 5000,
		`outline {"session":"` + s.hexID() + `","tokens":900}`: 900,
		`search {"query":"marker","all":true,"tokens":900}`:    900,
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

func TestMCPAnswersPipedRequestsWithProtocolOnly(t *testing.T) {
	var stdout strings.Builder
	proc := processIn(demoHome(t), "mcp")
	proc.Stdout, proc.Stdin = &stdout, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_sessions","arguments":{}}}
`)
	status := run(t.Context(), proc)
	lines := strings.Split(strings.TrimSpace(stdout.String()), "\n")
	if status != 0 || len(lines) != 2 || !json.Valid([]byte(lines[0])) || !strings.Contains(lines[1], "c085cb640b26d0") {
		t.Errorf("status %d:\n%s", status, stdout.String())
	}
}
