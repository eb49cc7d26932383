package copilot

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "copilot",
			Resume:  []string{"copilot", "--resume={id}"}, ResumeVerified: true,
			Start: []string{"copilot", "-i", "{prompt}"}, StartVerified: true,
		}},
		Setup: reader.Setup{
			Instructions: "~/.copilot/copilot-instructions.md",
			MCP: reader.Snippet{
				File: "~/.copilot/mcp-config.json", Language: "json",
				Text: `{"mcpServers": {"clew": {"type": "local", "command": "clew", "args": ["mcp"], "tools": ["*"]}}}`,
			},
		},
	}
}
