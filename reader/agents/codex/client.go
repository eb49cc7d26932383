package codex

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
)

const (
	threadVar = "CODEX_THREAD_ID"
	rootVar   = "CODEX_SESSION_ID" // differs inside a subagent; older releases lack it
)

var profile = reader.Profile{Var: "CODEX_HOME", Default: ".codex", Stores: []string{"sessions", "archived_sessions"}}

func client() reader.Client {
	return reader.Client{
		Merge: mergeRoots,
		Launches: []reader.Launch{{
			Program:        "codex",
			Resume:         []string{"codex", "resume", "{id}"},
			Fork:           []string{"codex", "fork", "{id}"},
			Start:          []string{"codex", "{prompt}"},
			ResumeVerified: true, ForkVerified: true, StartVerified: true,
		}},
		Profile: profile,
		Calling: reader.Calling{
			SessionVar: threadVar, Marks: []string{rootVar}, MCPName: "codex-mcp-client", Identify: identifyCaller,
		},
		SharedFiles: []string{titlesFile},
		AppendOnly:  true,
		Setup: reader.Setup{
			Instructions: "~/.codex/AGENTS.md",
			MCP: reader.Snippet{
				File: "~/.codex/config.toml", Language: "toml",
				Text: "[mcp_servers.clew]\ncommand = \"clew\"\nargs = [\"mcp\"]",
			},
			Plugin: plugin,
		},
	}
}

// identifyCaller reads the ids that come with each MCP call, or else those of a shell.
func identifyCaller(call reader.Call) reader.Identity {
	root, own := call.Env.Var(rootVar), call.Env.Var(threadVar)
	if call.MCP != nil {
		if meta := gjson.ParseBytes(call.MCP.Meta); meta.Get("sessionId").Str+meta.Get("threadId").Str != "" {
			root, own = meta.Get("sessionId").Str, meta.Get("threadId").Str
		}
	}
	if root == "" || root == own {
		return reader.Identity{Session: own}
	}
	return reader.Identity{Session: root, Subagent: own}
}

func plugin(in reader.Installation) reader.Plugin {
	config := func() string {
		text, _ := os.ReadFile(filepath.Join(profile.Dir(in.Env), "config.toml")) // without it nothing is set
		return string(text)
	}
	p := in.MarketplacePlugin("codex", "add", "remove")
	p.Files["hooks/hooks.json"] = reader.HookSettings(
		reader.HookRule{Event: "SessionStart", Matcher: "compact", Command: in.HookCommand()})
	p.Registered = func() bool {
		return regexp.MustCompile(`\[plugins\."clew@clew"\][^[]*enabled\s*=\s*true`).MatchString(config())
	}
	p.Left = func() string {
		if strings.Contains(config(), `hooks.state."clew@clew`) {
			return ""
		}
		return `Start codex, and trust clew's hook when it says "Hooks need review". Until then no recap follows a compaction.`
	}
	return p
}
