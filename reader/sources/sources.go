// Package sources is the list of agents that clew reads. A new agent is one line here.
package sources

import (
	"clew/reader"
	"clew/reader/antigravity"
	"clew/reader/claude"
	"clew/reader/codebuff"
	"clew/reader/codex"
	"clew/reader/copilot"
	"clew/reader/cursor"
	"clew/reader/gemini"
	"clew/reader/goose"
	"clew/reader/nyzhi"
	"clew/reader/opencode"
	"clew/reader/vscode"
)

// Builtin returns the sources in the order in which they are asked to detect a file.
func Builtin() []reader.Source {
	return []reader.Source{
		claude.New(),
		codex.New(),
		gemini.New(),
		opencode.New(),
		opencode.NewKilo(),
		copilot.New(),
		vscode.New(),
		cursor.New(),
		antigravity.New(),
		codebuff.New(),
		goose.New(),
		nyzhi.New(),
	}
}
