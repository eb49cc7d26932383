package gemini

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "gemini",
			Resume:  []string{"gemini", "--resume", "{id}"},
			Start:   []string{"gemini", "-i", "{prompt}"}, StartVerified: true,
		}},
		Setup: reader.Setup{
			Instructions: "~/.gemini/GEMINI.md",
			MCP:          reader.MCPServers("~/.gemini/settings.json"),
		},
	}
}
