package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
)

const sessionVar = "CLAUDE_CODE_SESSION_ID"

var profile = reader.Profile{Var: "CLAUDE_CONFIG_DIR", Default: ".claude", Stores: []string{"projects"}}

func client() reader.Client {
	return reader.Client{
		Merge:   mergeRoots,
		FindOne: findOne,
		Launches: []reader.Launch{{
			Program:        "claude",
			Resume:         []string{"claude", "--resume", "{id}"},
			Fork:           []string{"claude", "--resume", "{id}", "--fork-session"},
			Start:          []string{"claude", "{prompt}"},
			ResumeVerified: true, ForkVerified: true, StartVerified: true,
		}},
		Profile: profile,
		Calling: reader.Calling{
			SessionVar: sessionVar, Marks: []string{"CLAUDECODE"}, MCPName: "claude-code", Identify: identifyCaller,
		},
		AppendOnly:      true,
		ExpiresBy:       expiresBy,
		DeletedSessions: deletedSessions,
		Setup: reader.Setup{
			Instructions: "~/.claude/CLAUDE.md",
			Hook: reader.Snippet{
				File: "~/.claude/settings.json", Language: "json",
				Text: reader.HookSettings(afterCompaction("clew hook")),
			},
			MCP:    reader.Snippet{Language: "sh", Text: "claude mcp add --scope user clew -- clew mcp"},
			Plugin: plugin,
		},
	}
}

func identifyCaller(call reader.Call) reader.Identity {
	return reader.Identity{Session: callingSession(call), AnyThread: true}
}

// callingSession trusts a shell's variable. An MCP server outlives /clear and /resume, so its own
// goes stale, and the client's file for its process is asked first.
func callingSession(call reader.Call) string {
	inherited := call.Env.Var(sessionVar)
	if call.MCP == nil || call.Parents == nil {
		return inherited
	}
	for parent := range call.Parents {
		state, err := os.ReadFile(filepath.Join(profile.Dir(call.Env), "sessions", strconv.Itoa(parent.ID)+".json"))
		if err == nil {
			return cmp.Or(gjson.GetBytes(state, "sessionId").Str, inherited)
		}
		if parent.Env.Var(sessionVar) != inherited {
			break // this is the client, not a wrapper that it started; any above it is another
		}
	}
	return inherited
}

func afterCompaction(command string) reader.HookRule {
	return reader.HookRule{Event: "SessionStart", Matcher: "compact", Command: command}
}

// plugin grants the read-only tools through a hook, since a plugin cannot add permission rules.
// The user's own "deny" and "ask" rules still come first.
func plugin(in reader.Installation) reader.Plugin {
	grant := reader.HookRule{
		Event:   "PreToolUse",
		Matcher: "^mcp__plugin_clew_clew__(" + strings.Join(in.ReadOnlyTools, "|") + ")$",
		Command: `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'`,
	}
	p := in.MarketplacePlugin("claude", "install", "uninstall")
	p.Files["hooks/hooks.json"] = reader.HookSettings(afterCompaction(in.HookCommand()), grant)
	p.Registered = reader.EnabledIn(filepath.Join(profile.Dir(in.Env), "settings.json"))
	return p
}
