package main

import (
	"context"
	"slices"
	"strings"

	"clew/cmd/clew/mcpserver"
	"clew/format"
)

// mcpWidth lets a table or an outline row say more than a terminal's would.
const mcpWidth = "160"

func mcpCommand() command {
	return command{
		name: "mcp", formats: []format.Format{format.Text}, secrets: masksUnlessReveal,
		summary: "Serve the commands to an agent over the Model Context Protocol, on stdio",
		details: `Each result is at most 5000 tokens unless the call asks otherwise, and says how to continue. The server
starts no program, and writes nothing but tags. "clew setup AGENT" prints its configuration.`,
		examples: []string{"clew mcp", "clew mcp --source claude-code,codex"},
		define: func(*flagSet) action {
			return func(ctx context.Context, a *app, _ []string) error {
				return mcpserver.Serve(ctx, mcpserver.New(version(), a.runForMCP), a.stdin, a.stdout)
			}
		},
	}
}

// runForMCP runs a command with the server's stores and its way with secrets. Each run has a
// catalog of its own, and so sees the stores as they are now.
func (a *app) runForMCP(ctx context.Context, args []string, spell func([]string) string) mcpserver.Outcome {
	inherited := a.flags.repeat("format", "reveal", "no-reveal", "source")
	switch c, _ := commandNamed(args[0]); {
	case c.secrets == masksWithRedact && a.masks():
		inherited = append(inherited, "--redact")
	case c.secrets != printsNoText && !a.masks():
		inherited = append(inherited, map[secretsPolicy]string{masksWithRedact: "--no-redact", masksUnlessReveal: "--reveal"}[c.secrets])
	}
	var output, notes strings.Builder
	status := run(ctx, process{
		args: slices.Concat(args[:1], inherited, args[1:]), stdin: strings.NewReader(""), stdout: &output, stderr: &notes, dir: a.dir,
		host: &host{spell: spell, sources: a.flags.common.sources},
		getenv: func(name string) string {
			if name == "COLUMNS" {
				return mcpWidth
			}
			return a.getenv(name)
		},
	})
	return mcpserver.Outcome{Output: output.String(), Notes: a.maskText(notes.String()), Failed: status != exitDone && status != exitNothing}
}
