package reader

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Setup says how an agent comes to use clew: what to paste where, and the plugin that does it all.
type Setup struct {
	Instructions string // the file of standing instructions
	Hook, MCP    Snippet
	Plugin       func(Installation) Plugin // nil where there is none
}

// A Snippet is a piece of a client's configuration, or with no File a command that adds it.
type Snippet struct {
	File, Language, Text string
}

// MCPServers returns the entry for a file in the form that most clients share.
func MCPServers(file string) Snippet {
	return Snippet{file, "json", `{"mcpServers": {"clew": {"command": "clew", "args": ["mcp"]}}}`}
}

// An Installation is what a plugin is made from.
type Installation struct {
	Env           Env
	Dir           string // the plugin's folder, among clew's own files
	Clew          string // the absolute path of the program
	Skill         Skill
	ReadOnlyTools []string // of the MCP server
}

// A Skill tells an agent when and how to use clew.
type Skill struct {
	Description, Text string
}

// A Plugin is all that sets up one client.
type Plugin struct {
	// Files holds the content of each path. A relative one is in the plugin's folder. An absolute
	// one is among the client's files and must hold PluginMark, by which it is known for clew's own.
	Files map[string]string
	// Install and Uninstall are commands of the client. Only the last of Install has to succeed,
	// since a client may fail a step that it has done before.
	Install, Uninstall [][]string
	Env                []string // for those commands
	// Registered reports whether the client has the plugin enabled. It is nil if the files suffice.
	Registered func() bool
	// Left returns what the user has yet to do, or "". It may be nil.
	Left func() string
	// NeedsPath is true if the client's shell may refuse to run clew by its absolute path.
	NeedsPath bool
}

// PluginMark stands in each file that clew adds to a client's folders.
const PluginMark = "Written by clew setup --install"

// SkillFile is where a plugin's folder has its skill.
const SkillFile = "skills/clew/SKILL.md"

// Markdown returns the content of SkillFile.
func (s Skill) Markdown() string {
	return "---\nname: clew\ndescription: " + JSON(s.Description) + "\n---\n\n" + s.Text + "\n"
}

// HookCommand returns the line on which a shell runs clew's hook.
func (in Installation) HookCommand() string {
	path := filepath.ToSlash(in.Clew)
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/:._-", r)
	}
	switch {
	case !strings.ContainsFunc(path, special):
		return path + " hook"
	case in.Env.OS == "windows":
		return `"` + path + `" hook`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "' hook"
}

// MarketplacePlugin returns a plugin with the skill and the MCP server, in the layout of Claude
// Code, which other clients read too. Its folder is also the marketplace that offers it.
func (in Installation) MarketplacePlugin(program, install, uninstall string) Plugin {
	return Plugin{
		Files: map[string]string{
			".claude-plugin/plugin.json": `{"name": "clew", "version": "1.0.0", "author": {"name": "clew"},
 "description": "Reads the transcripts of coding agents"}
`,
			".claude-plugin/marketplace.json": `{"name": "clew", "owner": {"name": "clew"}, "plugins": [{"name": "clew", "source": "./"}]}
`,
			".mcp.json": `{"mcpServers": {"clew": {"command": ` + JSON(in.Clew) + `, "args": ["mcp"]}}}
`,
			SkillFile: in.Skill.Markdown(),
		},
		Install:   [][]string{{program, "plugin", "marketplace", "add", in.Dir}, {program, "plugin", install, "clew@clew"}},
		Uninstall: [][]string{{program, "plugin", uninstall, "clew@clew"}, {program, "plugin", "marketplace", "remove", "clew"}},
	}
}

// A HookRule runs a command at an event, for what the matcher matches.
type HookRule struct {
	Event, Matcher, Command string
}

// HookSettings returns rules in the JSON of Claude Code's hooks, which other clients read too.
func HookSettings(rules ...HookRule) string {
	var events []string
	for _, rule := range rules {
		matcher := ""
		if rule.Matcher != "" {
			matcher = `"matcher": ` + JSON(rule.Matcher) + ", "
		}
		events = append(events, `    "`+rule.Event+`": [
      {`+matcher+`"hooks": [{"type": "command", "command": `+JSON(rule.Command)+`}]}
    ]`)
	}
	return "{\n  \"hooks\": {\n" + strings.Join(events, ",\n") + "\n  }\n}"
}

// JSON returns text as a string of JSON, and so of JavaScript and YAML.
func JSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// EnabledIn returns the Registered of a client that lists its plugins as Claude Code does.
func EnabledIn(settingsFile string) func() bool {
	return func() bool {
		settings, _ := os.ReadFile(settingsFile) // without the file nothing is enabled
		return gjson.GetBytes(settings, `enabledPlugins.clew\@clew`).Bool()
	}
}
