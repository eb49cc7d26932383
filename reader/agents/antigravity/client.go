package antigravity

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Launches:    []reader.Launch{{Program: "agy", Resume: []string{"agy", "--conversation", "{id}"}, Start: []string{"agy", "{prompt}"}}},
		SharedFiles: []string{historyName},
		Setup: reader.Setup{
			Instructions: "~/.gemini/GEMINI.md",
			MCP:          reader.MCPServers("its mcp_config.json"),
		},
	}
}
