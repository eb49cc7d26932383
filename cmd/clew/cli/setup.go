package cli

import "clew/cmd/clew/app"

func setupCommand() command {
	return command{
		name: "setup", args: "AGENT",
		summary: "Print what to paste so that an agent uses clew",
		details: `It prints the settings for the hook (Claude Code only), a few lines of instructions for the agent, and
its configuration for ` + "`clew mcp`" + `. It edits nothing. AGENT is the name of a source.`,
		examples:  []string{"clew setup claude-code", "clew setup codex"},
		storeless: true,
		define: func(f *flagSet) app.Request {
			r := new(app.Setup)
			f.argument(&r.Agent)
			return r
		},
	}
}
