package codebuff

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{
			{Program: "freebuff", Resume: []string{"freebuff", "--continue", "{id}", "--cwd", "{cwd}"}},
			{Program: "codebuff", Resume: []string{"codebuff", "--continue", "{id}", "--cwd", "{cwd}"},
				Start: []string{"codebuff", "--cwd", "{cwd}", "{prompt}"}},
		},
		Alias: traceID,
		Setup: reader.Setup{
			Instructions: "knowledge.md",
			MCP:          reader.MCPServers(".agents/mcp.json"),
		},
	}
}
