package vscode

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		// No command is known that reopens a chat.
		Launches: []reader.Launch{
			{Program: "code", Start: []string{"code", "chat", "{prompt}"}},
			{Program: "code-insiders", Start: []string{"code-insiders", "chat", "{prompt}"}},
		},
		Setup: reader.Setup{
			Instructions: ".github/copilot-instructions.md",
			MCP: reader.Snippet{
				File: ".vscode/mcp.json", Language: "json",
				Text: `{"servers": {"clew": {"type": "stdio", "command": "clew", "args": ["mcp"]}}}`,
			},
		},
	}
}
