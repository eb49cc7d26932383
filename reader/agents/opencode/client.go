package opencode

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
)

// sessionVar is set by 2.x, and in 1.x by the plugin. In a subagent's shell it holds the subagent's id.
const sessionVar = "OPENCODE_SESSION_ID"

//go:embed plugin.js
var pluginSource string

func (s source) Client() reader.Client {
	client := reader.Client{
		Launches: []reader.Launch{{
			Program:        s.name,
			Resume:         []string{s.name, "--session", "{id}"},
			Fork:           []string{s.name, "--session", "{id}", "--fork"},
			Start:          []string{s.name, "--prompt", "{prompt}"},
			ResumeVerified: true, ForkVerified: s.name != kilo, StartVerified: true,
		}},
		Profile: reader.Profile{Var: "XDG_DATA_HOME", Default: filepath.Join(".local", "share"), Stores: []string{s.name}},
		// Kilo is a fork, so a call with these signs may be from either.
		Calling: reader.Calling{
			SessionVar: sessionVar, Marks: []string{"OPENCODE", "OPENCODE_PID"},
			MCPName: "opencode", Identify: identifyCaller,
		},
		Setup: reader.Setup{
			Instructions: "AGENTS.md",
			MCP: reader.Snippet{
				File: "~/.config/" + s.name + "/" + s.name + ".json", Language: "json",
				Text: `{"mcp": {"clew": {"type": "local", "command": ["clew", "mcp"]}}}`,
			},
		},
	}
	if s.name != kilo {
		client.Hook = readHook
		client.Setup.Instructions, client.Setup.Plugin = "~/.config/opencode/AGENTS.md", plugin
	}
	return client
}

// identifyCaller does not ask an MCP server's environment: the server is shared by all sessions, so an
// id there is that of another opencode, which started this one.
func identifyCaller(call reader.Call) reader.Identity {
	if call.MCP != nil {
		return reader.Identity{Session: gjson.GetBytes(call.MCP.Meta, `ai\.opencode/sessionID`).Str}
	}
	return reader.Identity{Session: call.Env.Var(sessionVar)}
}

// readHook reads what plugin.js sends.
func readHook(data []byte) (reader.HookEvent, bool) {
	var input struct {
		Session string `json:"opencode_session"`
	}
	if json.Unmarshal(data, &input) != nil || input.Session == "" {
		return reader.HookEvent{}, false
	}
	return reader.HookEvent{Kind: reader.HookResumed, Identity: reader.Identity{Session: input.Session}}, true
}

func plugin(in reader.Installation) reader.Plugin {
	source := strings.NewReplacer(
		"MARK", reader.PluginMark,
		"CLEW_PATH", reader.JSON(in.Clew),
		"SKILLS_DIR", reader.JSON(filepath.Join(in.Dir, "skills")),
		"SKILL_DESCRIPTION", reader.JSON(in.Skill.Description),
		"SKILL_TEXT", reader.JSON(in.Skill.Text),
	).Replace(pluginSource)
	path := filepath.Join(in.Env.Dir("XDG_CONFIG_HOME", ".config"), "opencode", "plugins", "clew.js")
	return reader.Plugin{Files: map[string]string{path: source, reader.SkillFile: in.Skill.Markdown()}}
}
