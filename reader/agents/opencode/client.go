package opencode

import "clew/reader"

func (s source) Client() reader.Client {
	instructions := "~/.config/opencode/AGENTS.md"
	if s.name == kilo {
		instructions = "AGENTS.md"
	}
	return reader.Client{
		Launches: []reader.Launch{{
			Program: s.name,
			Resume:  []string{s.name, "--session", "{id}"},
			Fork:    []string{s.name, "--session", "{id}", "--fork"},
			Start:   []string{s.name, "--prompt", "{prompt}"},

			ResumeVerified: true,
			StartVerified:  true,
		}},
		Setup: reader.Setup{
			Instructions: instructions,
			MCP: reader.Snippet{
				File: "~/.config/" + s.name + "/" + s.name + ".json", Language: "json",
				Text: `{"mcp": {"clew": {"type": "local", "command": ["clew", "mcp"]}}}`,
			},
		},
	}
}
