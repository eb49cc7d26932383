// Package agents is the list of agents that clew reads. A new agent is one line here.
package agents

import (
	"clew/reader"
	"clew/reader/agents/antigravity"
	"clew/reader/agents/claude"
	"clew/reader/agents/cline"
	"clew/reader/agents/codebuff"
	"clew/reader/agents/codex"
	"clew/reader/agents/continuecli"
	"clew/reader/agents/copilot"
	"clew/reader/agents/crush"
	"clew/reader/agents/cursor"
	"clew/reader/agents/droid"
	"clew/reader/agents/gemini"
	"clew/reader/agents/goose"
	"clew/reader/agents/nyzhi"
	"clew/reader/agents/opencode"
	"clew/reader/agents/pi"
	"clew/reader/agents/qwen"
	"clew/reader/agents/vscode"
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
		pi.New(),
		qwen.New(),
		cline.New(),
		crush.New(),
		continuecli.New(),
		droid.New(),
	}
}
