package nyzhi

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "nyz",
			Resume:  []string{"nyz", "--session", "{id}"},
			Start:   []string{"nyz", "run", "{prompt}"},
		}},
		Setup: reader.Setup{
			Instructions: "AGENTS.md",
			MCP:          reader.MCPServers(".mcp.json"),
		},
	}
}
