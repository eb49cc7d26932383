// Package crush reads the sessions of Crush.
//
// Each project has a database of its own, as a rule .crush/crush.db, and projects.json in the client's
// data folder lists them. A message is a row with a list of parts, and a subagent is a session whose id
// ends in that of its call. Only the cost is a total, so no tokens are reported.
//
// Dropped: the copies of edited files in the table "files", and the base64 of attachments.
package crush

import (
	"context"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

const databaseName, listName = "crush.db", "projects.json"

// New returns the source.
func New() reader.Source {
	return kit.New(kit.Agent{Name: "crush", Roots: roots, Client: client(), Layouts: []kit.Layout{projects{}}})
}

func roots(env reader.Env) []string {
	switch {
	case env.Var("CRUSH_GLOBAL_DATA") != "":
		return []string{env.Dir("CRUSH_GLOBAL_DATA")}
	case env.OS == "windows" && env.Var("XDG_DATA_HOME") == "":
		return []string{filepath.Join(env.Dir("LOCALAPPDATA", "AppData", "Local"), "crush")}
	}
	return []string{filepath.Join(env.Dir("XDG_DATA_HOME", ".local", "share"), "crush")}
}

func client() reader.Client {
	return reader.Client{
		// The terminal client takes no first prompt, so a handoff is one run.
		Launches: []reader.Launch{{
			Program: "crush", Resume: []string{"crush", "--session", "{id}"}, Start: []string{"crush", "run", "{prompt}"},
		}},
		Calling: reader.Calling{Marks: []string{"CRUSH"}},
		Setup: reader.Setup{
			Instructions: "~/.config/crush/CRUSH.md",
			MCP: reader.Snippet{
				File: "~/.config/crush/crush.json", Language: "json",
				Text: `{"mcp": {"clew": {"type": "stdio", "command": "clew", "args": ["mcp"]}}}`,
			},
		},
	}
}

// projects is the layout of the databases that a list names. A root may also be a project, its data
// folder or its database.
type projects struct{}

var database = kit.Database{File: databaseName, List: listSessions, Own: func(root string) bool { return !sqlite.Is(root) }}

func (projects) Find(ctx context.Context, root string, warn reader.Warn) (sessions []*kit.Session) {
	if list := filepath.Join(root, listName); len(kit.Existing(list)) > 0 {
		ofList := warn
		if filepath.Base(root) != "crush" {
			ofList = reader.Ignore // other programs have a file of that name
		}
		listed, _ := kit.Sidecar(list, ofList)
		seen := map[string]bool{}
		for _, project := range listed.Get("projects").Array() {
			dir := locate(project.Get("data_dir").Str, root)
			if dir != "" && !seen[dir] {
				seen[dir] = true
				sessions = append(sessions, inProject(database.Find(ctx, dir, warn), project.Get("path").Str)...)
			}
		}
	}
	if len(sessions) > 0 {
		return sessions
	}
	for _, dir := range []string{root, filepath.Join(root, ".crush")} {
		sessions = append(sessions, inProject(database.Find(ctx, dir, warn), "")...)
	}
	return sessions
}

func (projects) Detect(ctx context.Context, path string) ([]*kit.Session, error) {
	sessions, err := database.Detect(ctx, path)
	return inProject(sessions, ""), err
}

// inProject gives sessions their project, which a database does not record. Without one it is the
// folder that holds .crush.
func inProject(sessions []*kit.Session, project string) []*kit.Session {
	for _, s := range sessions {
		s.Known.Project = project
		if dir := filepath.Dir(s.Path); project == "" && filepath.Base(dir) == ".crush" {
			s.Known.Project = filepath.Dir(dir)
		}
	}
	return sessions
}

var belowHome = kit.Pattern(`^(?:/root|/home/[^/]+|(?:[A-Za-z]:)?/Users/[^/]+)/(.+)`)

// locate returns the folder that a list means by dataDir. The path is absolute, so in a copied home the
// same place below that home comes first.
func locate(dataDir, root string) string {
	if !thread.IsAbs(dataDir) {
		return ""
	}
	tail := belowHome().FindStringSubmatch(strings.ReplaceAll(dataDir, `\`, "/"))
	for _, usual := range []string{"/.local/share/crush", "/AppData/Local/crush"} {
		home, inHome := strings.CutSuffix(filepath.ToSlash(root), usual)
		if inHome && tail != nil && len(kit.Existing(filepath.Join(home, tail[1], databaseName))) > 0 {
			return filepath.Join(home, tail[1])
		}
	}
	return filepath.Clean(dataDir)
}
