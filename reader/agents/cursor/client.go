package cursor

import "clew/reader"

func client() reader.Client {
	return reader.Client{
		Merge: mergeChats,
		Launches: []reader.Launch{{
			Program: "cursor-agent",
			Resume:  []string{"cursor-agent", "--resume", "{id}"},
			Start:   []string{"cursor-agent", "{prompt}"},
		}},
		Resumable: resumable,
		Setup: reader.Setup{
			Instructions: "AGENTS.md",
			MCP:          reader.MCPServers("~/.cursor/mcp.json"),
		},
	}
}

// resumable is false for a chat of the editor, which no command reopens.
func resumable(session reader.Handle) bool {
	c, ok := session.(*chat)
	return !ok || c.forms[editorForm] == nil || c.forms[storeForm] != nil
}
