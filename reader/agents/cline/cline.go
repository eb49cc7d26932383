// Package cline reads the sessions of Cline, which has two unrelated layouts.
//
// Since version 3 a session is the folder sessions/ID: a manifest, the messages, the latest compaction and
// the messages of each subagent, all JSON documents. A fork or an undo makes a new session of copies.
//
// Version 2 and the editor extension keep tasks/ID. There the model's side of the conversation is read,
// with the final answers that only the screen's side has. Tool calls are XML at the end of a reply.
//
// Dropped: system prompts, the copies that a compaction keeps, and the rest of the screen's side.
package cline

import (
	"path/filepath"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

// extension is the folder of the editor extension in an editor's globalStorage.
const extension = "saoudrizwan.claude-dev"

// New returns the source.
func New() reader.Source {
	return kit.New(kit.Agent{Name: "cline", Roots: roots, Client: client(), Layouts: []kit.Layout{sessionFiles(), taskFiles()}})
}

func roots(env reader.Env) []string {
	data := filepath.Join(env.Dir("CLINE_DIR", ".cline"), "data")
	if env.Var("CLINE_DATA_DIR") != "" {
		data = env.Dir("CLINE_DATA_DIR")
	}
	roots := []string{data}
	if env.Var("CLINE_SESSION_DATA_DIR") != "" {
		roots = append(roots, env.Dir("CLINE_SESSION_DATA_DIR"))
	}
	return append(roots, foldersOf(extension, env)...)
}

// foldersOf returns where the editors keep the files of an extension.
func foldersOf(extension string, env reader.Env) (dirs []string) {
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
		dirs = append(dirs, filepath.Join(env.ConfigHome(), editor, "User", "globalStorage", extension))
	}
	return append(dirs, env.InHome(".vscode-server", "data", "User", "globalStorage", extension))
}

func relatives(env reader.Env) (all []reader.Relative) {
	for _, dir := range foldersOf("rooveterinaryinc.roo-cline", env) {
		all = append(all, reader.Relative{Program: "Roo Code", Path: dir})
	}
	return all
}

func isOwn(root string) bool {
	return filepath.Base(root) == extension || filepath.Base(filepath.Dir(root)) == ".cline"
}

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "cline",
			Resume:  []string{"cline", "-i", "--id", "{id}"}, ResumeVerified: true,
			Start: []string{"cline", "-i", "{prompt}"},
		}},
		Relatives: relatives,
		Resumable: func(handle reader.Handle) bool { return jsonl.PlainBase(handle.Location().Path) != historyName },
		Setup: reader.Setup{
			Instructions: "~/Documents/Cline/Rules/clew.md", MCP: reader.MCPServers("~/.cline/data/settings/cline_mcp_settings.json"),
		},
		SharedFiles: []string{indexName},
	}
}
