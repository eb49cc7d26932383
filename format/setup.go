package format

// A SetupStep is one text for the user to paste.
type SetupStep struct {
	Name     string `json:"name"`           // hook, instructions or mcp
	File     string `json:"file,omitempty"` // empty if Text is a command to run
	Language string `json:"language"`
	Text     string `json:"text"`
}

// Setup is what to paste where.
type Setup []SetupStep

// Print implements Result.
func (steps Setup) Print(p *Printer) {
	if p.Format != Text {
		printList(p, nil, "steps", steps, func(step SetupStep) SetupStep { return step })
		return
	}
	purposes := map[string]string{
		"hook":         "To get the recap back after every compaction",
		"instructions": "To teach the agent to use clew",
		"mcp":          "To offer clew as MCP tools (optional where the agent has a shell)",
	}
	p.Print("clew has changed nothing. These steps need it on the agent's PATH.\n")
	for i, step := range steps {
		how := "run"
		if step.File != "" {
			how = "add this to " + step.File
		}
		p.Printf("\n%d. %s, %s:\n\n```%s\n%s\n```\n", i+1, purposes[step.Name], how, step.Language, step.Text)
	}
}
