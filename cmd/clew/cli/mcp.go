package cli

import (
	"context"

	"clew/cmd/clew/app"
	"clew/cmd/clew/mcpserver"
	"clew/format"
)

func mcpCommand() command {
	return command{
		name: "mcp", formats: []format.Format{format.Text}, secrets: revealFlag,
		summary: "Serve the commands to an agent over the Model Context Protocol, on stdio",
		details: `Each result is at most 5000 tokens unless the call asks otherwise, and says how to continue. The server
starts no program, and writes nothing but tags. "clew setup AGENT" prints its configuration.`,
		examples: []string{"clew mcp", "clew mcp --source claude-code,codex"},
		define: func(f *flagSet) app.Request {
			f.action = func(ctx context.Context, c *invocation) error {
				// A mistake in the server's own options must end it, and not fail each call.
				if err := c.app.OpenCatalog(); err != nil {
					return err
				}
				return mcpserver.Serve(ctx, c.app.Options, c.Stdin, c.Stdout)
			}
			return nil
		},
	}
}
