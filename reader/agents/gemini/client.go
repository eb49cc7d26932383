package gemini

import (
	"encoding/json"
	"os"
	"path/filepath"

	"clew/reader"
)

var profile = reader.Profile{Var: "GEMINI_CLI_HOME", Stores: []string{".gemini"}}

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "gemini",
			Resume:  []string{"gemini", "--resume", "{id}"}, ResumeVerified: true,
			Start: []string{"gemini", "-i", "{prompt}"}, StartVerified: true,
		}},
		Profile: profile,
		// Only its hooks are told the session.
		Calling:   reader.Calling{Marks: []string{"GEMINI_CLI"}, MCPName: "gemini-cli-mcp-client"},
		Hook:      readHook,
		ExpiresBy: expiresBy,
		Setup: reader.Setup{
			Instructions: "~/.gemini/GEMINI.md",
			MCP:          reader.MCPServers("~/.gemini/settings.json"),
			Plugin:       extension,
		},
	}
}

type hookReply struct {
	Output hookOutput `json:"hookSpecificOutput"`
}

type hookOutput struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// readHook leaves transcript_path aside: after a resume it is not the session's file.
func readHook(data []byte) (reader.HookEvent, bool) {
	var input struct {
		Session   string `json:"session_id"`
		Event     string `json:"hook_event_name"`
		Trigger   string `json:"trigger"`
		Source    string `json:"source"`
		Timestamp string `json:"timestamp"`
	}
	if json.Unmarshal(data, &input) != nil {
		return reader.HookEvent{}, false
	}
	event := reader.HookEvent{
		Identity: reader.Identity{Session: input.Session, AnyThread: input.Event == "AfterTool"},
		Reply:    func(recap string) any { return hookReply{hookOutput{input.Event, recap}} },
	}
	switch {
	case input.Event == "PreCompress" && input.Trigger == "manual":
		event.Kind = reader.HookCompacting
	case input.Event == "PreCompress": // runs on ordinary turns too
		event.Kind = reader.HookMayCompact
	case input.Event == "BeforeAgent" || input.Event == "AfterTool":
		event.Kind = reader.HookDeliver
	case input.Timestamp != "" && input.Event != "" && input.Source != "compact":
		event.Kind = reader.HookIgnore // no other of its hooks follows a compression
	default:
		return reader.HookEvent{}, false
	}
	return event, true
}

func hooks(command string) string {
	return reader.HookSettings(
		reader.HookRule{Event: "PreCompress", Command: command},
		reader.HookRule{Event: "BeforeAgent", Command: command},
		reader.HookRule{Event: "AfterTool", Command: command})
}

func extension(in reader.Installation) reader.Plugin {
	const manifest = "gemini-extension.json"
	command := in.HookCommand()
	if in.Env.OS == "windows" {
		command = "& " + command // for PowerShell
	}
	return reader.Plugin{
		Files: map[string]string{
			manifest: `{"name": "clew", "version": "1.0.0",
 "mcpServers": {"clew": {"command": ` + reader.JSON(in.Clew) + `, "args": ["mcp"]}}}
`,
			"hooks/hooks.json": hooks(command),
			reader.SkillFile:   in.Skill.Markdown(),
		},
		Install:   [][]string{{"gemini", "extensions", "install", in.Dir, "--consent"}},
		Uninstall: [][]string{{"gemini", "extensions", "uninstall", "clew"}},
		// It asks whether the extension's folder is trusted. The commands run in that folder, which
		// holds only the files above.
		Env: []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
		// Its shell refuses an absolute path that an earlier output showed.
		NeedsPath: true,
		Registered: func() bool {
			_, err := os.Stat(filepath.Join(profile.Dir(in.Env), ".gemini", "extensions", "clew", manifest))
			return err == nil
		},
	}
}
