package copilot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
)

const (
	sessionVar = "COPILOT_AGENT_SESSION_ID"
	stateDir   = "session-state"
	// budget keeps an output under the 20 KB past which the model gets only a preview.
	budget = 4500
)

var profile = reader.Profile{Var: "COPILOT_HOME", Default: ".copilot", Stores: []string{stateDir}}

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "copilot",
			Resume:  []string{"copilot", "--resume={id}"}, ResumeVerified: true,
			Start: []string{"copilot", "-i", "{prompt}"}, StartVerified: true,
		}},
		Profile: profile,
		Calling: reader.Calling{
			SessionVar: sessionVar, Marks: []string{"COPILOT_CLI"}, MCPName: "copilot-cli", Budget: budget, Identify: identifyCaller,
		},
		Hook: readHook,
		Setup: reader.Setup{
			Instructions: "~/.copilot/copilot-instructions.md",
			MCP: reader.Snippet{
				File: "~/.copilot/mcp-config.json", Language: "json",
				Text: `{"mcpServers": {"clew": {"type": "local", "command": "clew", "args": ["mcp"], "tools": ["*"]}}}`,
			},
			Plugin: plugin,
		},
	}
}

func identifyCaller(call reader.Call) reader.Identity {
	identity := reader.Identity{Session: call.Env.Var(sessionVar), AnyThread: call.MCP != nil}
	if identity.Session != "" {
		identity = withParent(call.Env, identity)
	}
	if call.MCP != nil && call.Env.Var("COPILOT_PLUGIN_ROOT") != "" {
		identity.Dir = call.Env.Var("PWD") // a plugin's server starts in the plugin's folder
	}
	return identity
}

// withParent turns the id that a subagent's shell gets, which has no folder, into its session's
// and its own. Only the usage records at the end of the session's log tie the three together.
func withParent(env reader.Env, identity reader.Identity) reader.Identity {
	sessions := filepath.Join(profile.Dir(env), stateDir)
	if _, err := os.Stat(filepath.Join(sessions, identity.Session)); err == nil {
		return identity
	}
	folders, _ := os.ReadDir(sessions) // the catalog reports what cannot be read
	for _, folder := range folders {
		for _, line := range slices.Backward(recentLines(filepath.Join(sessions, folder.Name(), "events.jsonl"))) {
			if !bytes.Contains(line, []byte(identity.Session)) {
				continue
			}
			if gjson.GetBytes(line, "data.usage.accounting.sourceSessionId").Str == identity.Session {
				return reader.Identity{Session: folder.Name(), Subagent: gjson.GetBytes(line, "agentId").Str}
			}
		}
	}
	return identity
}

// recentLines returns the last lines of a log that is in use, and nothing of any other.
func recentLines(path string) [][]byte {
	const tailBytes, inUse = 4 << 20, 24 * time.Hour
	info, err := os.Stat(path)
	if err != nil || time.Since(info.ModTime()) > inUse {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-tailBytes, 0), tailBytes))
	return bytes.Split(tail, []byte("\n"))
}

// readHook tells the events apart by their fields, since the input does not name them.
func readHook(data []byte) (reader.HookEvent, bool) {
	var input struct {
		Session    string          `json:"sessionId"`
		Trigger    string          `json:"trigger"`
		Prompt     *string         `json:"prompt"`
		ToolResult json.RawMessage `json:"toolResult"`
	}
	if json.Unmarshal(data, &input) != nil || input.Session == "" {
		return reader.HookEvent{}, false
	}
	event := reader.HookEvent{Identity: reader.Identity{Session: input.Session}, Reply: func(recap string) any {
		return struct {
			Context string `json:"additionalContext"`
		}{recap}
	}}
	switch {
	case input.Trigger != "":
		event.Kind = reader.HookCompacting
	case input.Prompt != nil || input.ToolResult != nil:
		event.Kind = reader.HookDeliver
	}
	return event, true
}

// hooks returns the file that runs a command, given as fields of JSON, at the events that readHook knows.
func hooks(command string) string {
	return fmt.Sprintf(`{
  "version": 1,
  "hooks": {
    "preCompact": [{"type": "command", %[1]s}],
    "userPromptSubmitted": [{"type": "command", %[1]s}],
    "postToolUse": [{"type": "command", %[1]s}]
  }
}`, command)
}

func plugin(in reader.Installation) reader.Plugin {
	command := `"bash": ` + reader.JSON(in.HookCommand())
	if in.Env.OS == "windows" {
		command = `"powershell": ` + reader.JSON("& "+in.HookCommand())
	}
	p := in.MarketplacePlugin("copilot", "install", "uninstall")
	hooksFile := filepath.Join(profile.Dir(in.Env), "hooks", "clew-plugin.json")
	p.Files[hooksFile] = hooks(command + `, "comment": ` + reader.JSON(reader.PluginMark))
	p.Registered = reader.EnabledIn(filepath.Join(profile.Dir(in.Env), "settings.json"))
	return p
}
