package codex

import (
	"cmp"

	"clew/reader"
)

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "codex",
			Resume:  []string{"codex", "resume", "{id}"}, ResumeVerified: true,
			Fork:  []string{"codex", "fork", "{id}"},
			Start: []string{"codex", "{prompt}"}, StartVerified: true,
		}},
		CallingSession: callingSession,
		SharedFiles:    []string{titlesFile},
		AppendOnly:     true,
		Setup: reader.Setup{
			Instructions: "~/.codex/AGENTS.md",
			MCP: reader.Snippet{
				File: "~/.codex/config.toml", Language: "toml",
				Text: "[mcp_servers.clew]\ncommand = \"clew\"\nargs = [\"mcp\"]",
			},
		},
	}
}

// callingSession prefers the root thread's id, since inside a subagent the thread is no session.
func callingSession(env reader.Env) string {
	if id := env.Var("CODEX_THREAD_ID"); id != "" {
		return cmp.Or(env.Var("CODEX_SESSION_ID"), id)
	}
	return ""
}
