package goose

import (
	"runtime"

	"clew/reader"
)

func client() reader.Client {
	config := "~/.config/goose/config.yaml"
	if runtime.GOOS == "windows" {
		config = `%APPDATA%\Block\goose\config\config.yaml`
	}
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "goose",
			Resume:  []string{"goose", "session", "--resume", "--session-id", "{id}"},
			Start:   []string{"goose", "run", "-t", "{prompt}", "-s"},
		}},
		Setup: reader.Setup{
			Instructions: "~/.config/goose/.goosehints",
			MCP: reader.Snippet{
				File: config, Language: "yaml",
				Text: "extensions:\n  clew:\n    name: clew\n    type: stdio\n    cmd: clew\n    args: [mcp]\n    enabled: true",
			},
		},
	}
}
