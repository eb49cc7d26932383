package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/agents"
	"clew/reader/catalog"
	"clew/reader/readertest"
)

func envOf(home, variables string) reader.Env {
	return reader.Env{Home: home, OS: "linux", Vars: func(name string) string {
		for variable := range strings.FieldsSeq(variables) {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}}
}

func TestCallers(t *testing.T) {
	home := readertest.WriteHome(t, map[string]string{
		".claude/sessions/2.json":               `{"pid":2,"sessionId":"now"}`,
		".copilot/session-state/p/events.jsonl": `{"type":"session.usage_record","data":{"usage":{"accounting":{"sourceSessionId":"s"}}},"agentId":"helper"}` + "\n",
	})
	const claude, codex = "CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=a ", "CODEX_THREAD_ID=b "
	for _, c := range []struct {
		env     string
		parents []string // their environments; the nearest has the id 1
		mcp     string   // the client's name, and its _meta
		want    string
	}{
		// A shell.
		{"AGENT=1", nil, "", ""},
		{claude, nil, "", "claude-code:a"},
		{"CLAUDECODE=1", nil, "", "claude-code:"},
		{codex + "CODEX_SESSION_ID=root", nil, "", "codex:root@b"},
		{"GEMINI_CLI=1", nil, "", "gemini:"},
		{"OPENCODE=1 OPENCODE_SESSION_ID=o", nil, "", "opencode:o kilo:o"},
		{"COPILOT_AGENT_SESSION_ID=p", nil, "", "copilot:p"},
		{"COPILOT_AGENT_SESSION_ID=s", nil, "", "copilot:p@helper"},
		// Nested clients.
		{claude + codex, []string{claude + codex, claude, ""}, "", "codex:b"},
		{claude + codex, []string{claude + codex, codex, ""}, "", "claude-code:a"},
		{claude + codex, []string{codex + "CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=outer"}, "", "claude-code:a"},
		{claude + "GEMINI_CLI=1", []string{claude}, "", "gemini:"},
		{claude + codex, []string{claude + codex}, "", "claude-code:a codex:b"},
		// MCP, where the call counts before the environment.
		{claude, nil, `codex-mcp-client {"sessionId":"r","threadId":"r"}`, "codex:r"},
		{claude, nil, `codex-mcp-client {"sessionId":"r","threadId":"t"}`, "codex:r@t"},
		{claude, nil, `renamed {"ai.opencode/sessionID":"o"}`, "opencode:o kilo:o"},
		{"OPENCODE_SESSION_ID=outer", nil, `opencode {}`, "opencode: kilo:"},
		{claude, nil, `gemini-cli-mcp-client {}`, "gemini:"},
		{claude, nil, `unknown {}`, "claude-code:a"},
		{"COPILOT_AGENT_SESSION_ID=p COPILOT_PLUGIN_ROOT=/plugin PWD=/shop", nil, `copilot-cli {}`, "copilot:p/shop"},
		// Claude Code's file for its process: through a wrapper, but not of a client further out.
		{claude, []string{claude, ""}, `claude-code {}`, "claude-code:now"},
		{claude, []string{"CLAUDE_CODE_SESSION_ID=now", ""}, `claude-code {}`, "claude-code:a"},
		{claude, []string{claude, ""}, "", "claude-code:a"},
	} {
		var parents []reader.Process
		for i, variables := range c.parents {
			parents = append(parents, reader.Process{ID: i + 1, Env: envOf("", variables)})
		}
		call := reader.Call{Env: envOf(home, c.env), Parents: slices.Values(parents)}
		if name, meta, viaMCP := strings.Cut(c.mcp, " "); viaMCP {
			call.MCP = &reader.MCPCall{Client: name, Meta: []byte(meta)}
		}
		var got []string
		for _, caller := range catalog.Callers(agents.Builtin(), call) {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s:%s@%s", caller.Source, caller.Session, caller.Subagent), "@")+caller.Dir)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q below %q, MCP %q: %q, want %q", c.env, c.parents, c.mcp, got, c.want)
		}
	}
}
