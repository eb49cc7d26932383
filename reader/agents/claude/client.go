package claude

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program:        "claude",
			Resume:         []string{"claude", "--resume", "{id}"},
			Fork:           []string{"claude", "--resume", "{id}", "--fork-session"},
			Start:          []string{"claude", "{prompt}"},
			ResumeVerified: true, ForkVerified: true, StartVerified: true,
		}},
		CallingSession:  callingSession,
		AppendOnly:      true,
		ExpiresBy:       expiresBy,
		DeletedSessions: deletedSessions,
		Setup: reader.Setup{
			Instructions: "~/.claude/CLAUDE.md",
			Hook:         reader.Snippet{File: "~/.claude/settings.json", Language: "json", Text: hookSettings},
			MCP:          reader.Snippet{Language: "sh", Text: "claude mcp add --scope user clew -- clew mcp"},
		},
	}
}

func callingSession(env reader.Env) string { return env.Var("CLAUDE_CODE_SESSION_ID") }

const hookSettings = `{
  "hooks": {
    "SessionStart": [
      {"matcher": "compact", "hooks": [{"type": "command", "command": "clew hook"}]}
    ]
  }
}`
