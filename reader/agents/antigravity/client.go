package antigravity

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "agy",
			Resume:  []string{"agy", "--conversation", "{id}"},
			Start:   []string{"agy", "-i", "{prompt}"},
		}},
		SharedFiles: []string{historyName},
		Setup: reader.Setup{
			Instructions: "~/.gemini/GEMINI.md",
			MCP:          reader.MCPServers("~/.gemini/config/mcp_config.json"),
		},
	}
}
