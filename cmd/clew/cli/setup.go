package cli

import "clew/cmd/clew/app"

func setupCommand() command {
	return command{
		name: "setup", args: "[AGENT]",
		summary: "Make an agent use clew: install its plugin, or print what to paste",
		details: `--install gives a client a skill, the MCP server and the hook that follows a compaction with a recap.
Without AGENT it sets up each of claude, codex, gemini, opencode and copilot that is on PATH. It writes
a plugin among clew's own files for the client's own command to install, and edits no settings file.
` + "`clew doctor`" + ` shows what is installed.

With AGENT alone, which is the name of any source, it prints what to paste, and changes nothing.`,
		examples:  []string{"clew setup --install", "clew setup --install codex --dry-run", "clew setup goose"},
		storeless: true,
		define: func(f *flagSet) app.Request {
			r := new(app.Setup)
			f.argument(&r.Agent)
			f.BoolVar(&r.Install, "install", false, "install the plugin, or bring it up to date")
			f.BoolVar(&r.Uninstall, "uninstall", false, "remove the plugin")
			f.BoolVar(&r.DryRun, "dry-run", false, "print what --install or --uninstall would do, and change nothing")
			return r
		},
	}
}
