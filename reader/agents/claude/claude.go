// Package claude reads the sessions of Claude Code, versions 1.0 to 2.1.
//
// Below $CLAUDE_CONFIG_DIR or ~/.claude:
//
//	projects/FOLDER/UUID.jsonl                   a session
//	projects/FOLDER/UUID/subagents/agent-ID.jsonl   a subagent, with agent-ID.meta.json beside it
//	projects/FOLDER/UUID/subagents/workflows/RUN/   the agents of a workflow run, and its journal
//	projects/FOLDER/UUID/workflows/RUN.json      the snapshot of a run that has ended
//	projects/FOLDER/UUID/tool-results/           output too large for the transcript
//	projects/FOLDER/agent-ID.jsonl               a subagent of 2.0; those of 1.0 are in the session's file
//
// Some releases kept the same tree in ~/.config/claude, and Xcode has one of its own. desktop.go
// describes the folders of the desktop app.
//
// A transcript is a log that only grows. Its user, assistant, attachment, system and progress
// records name their parents; a reply has one record for each block, and a tool's result is a user
// record. Side records, which have no uuid, hold titles, totals and the queue of waiting prompts.
// A session sent to the background ends in a continued-in record, and goes on in a new file that
// opens with a copy of its last context.
//
// A thread is read in three steps. scan_record.go turns each record alone into items of a few dozen
// bytes; assemble.go turns items into entries, and places that say where each event lies; load.go
// decodes the event at one place.
//
// Dropped are copies of records, progress, side records, blank text and thinking, signatures, the
// client's warm-up and compaction agents, and the boilerplate around what was said.
package claude

import (
	"path/filepath"

	"clew/reader"
)

type source struct{}

// New returns the source.
func New() reader.Source { return source{} }

func (source) Name() string { return "claude-code" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	roots := []string{filepath.Join(env.Dir("CLAUDE_CONFIG_DIR", ".claude"), projectsFolder)}
	if env.Var("CLAUDE_CONFIG_DIR") == "" {
		roots = append(roots, filepath.Join(env.Dir("XDG_CONFIG_HOME", ".config"), "claude", projectsFolder))
	}
	if env.OS == "darwin" {
		roots = append(roots, env.InHome("Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig", projectsFolder))
	}
	app := filepath.Join(env.ConfigHome(), "Claude")
	return append(roots, filepath.Join(app, coworkFolder), filepath.Join(app, desktopFolder))
}
