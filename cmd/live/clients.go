//go:build live

package main

import (
	"fmt"
	"slices"
	"strings"
)

// A client is how to run one agent against the scripted model. In env and files, {url} is the model's.
type client struct {
	name, source string
	npm          string
	program      string
	binary       string // below node_modules
	env          []string
	files        map[string]string // below the home

	terminal []string // the arguments for an interactive session
	oneShot  []string // those for a single prompt, which follows them
	splits   bool     // that prompt must come as separate words
	ready    string   // on the screen once the terminal takes a prompt
	dialogs  []dialog // that may come before it
	compact  string

	api         api
	asksSummary []string // one is in the request for a compaction's summary
	summary     string   // the layout of the answer
	title       string
	fullContext int // input tokens that start an automatic compaction

	shell     func(command string) *call
	mcp       func(tool string, args object) *call
	loadMCP   *call                   // makes deferred tools available
	subagent  func(task string) *call // nil where a subagent's call cannot be told from its parent's
	needsPath bool                    // its shell refuses an absolute path that an earlier output showed, as a recap does
	detaches  bool                    // the parent goes on while its subagent runs
	assumes   bool                    // the client names no session, so clew must say which it took
}

// A dialog is a question of the client, and the keys that answer it.
type dialog struct {
	text string
	keys []string
}

const (
	jsonTitle      = `{"title":"Orchard"}`
	opencodeConfig = `{"model":"local/demo","permission":{"*":"allow"},"provider":{"local":{"npm":"@ai-sdk/openai-compatible",
"options":{"baseURL":"{url}/v1","apiKey":"dummy"},"models":{"demo":{"limit":{"context":100000,"output":8000}}}}}}`
	codexConfig = `model="demo"
model_provider="local"
sandbox_mode="danger-full-access"
check_for_update_on_startup=false
model_auto_compact_token_limit=100000
features.daemon_auto_start=false
model_providers.local={name="local",base_url="{url}/v1",wire_api="responses",env_key="LOCAL_KEY"}
projects."` + project + `".trust_level="trusted"
`
)

var opencodeEnv = []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true"}

var clients = []client{{
	name: "claude-code", source: "claude-code", program: "claude",
	npm: "@anthropic-ai/claude-code", binary: "@anthropic-ai/claude-code-linux-x64/claude",
	env: []string{"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=dummy", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1"},
	files: map[string]string{".claude.json": `{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["dummy"]},
"projects":{"` + project + `":{"hasTrustDialogAccepted":true}}}`},
	// The MCP tools are not allowed here: the plugin has to grant them.
	terminal: []string{"--permission-mode", "acceptEdits", "--allowedTools", "Bash"},
	oneShot:  []string{"--permission-mode", "acceptEdits", "--allowedTools", "Bash", "-p", "--"},
	ready:    "accept edits on", compact: "/compact",
	api: messagesAPI, asksSummary: []string{"detailed summary of the conversation"},
	summary: "<summary>%s</summary>",
	title:   jsonTitle, fullContext: 990000,
	shell: shellTool("Bash", "command"),
	mcp:   mcpTools("mcp__plugin_clew_clew__"),
	subagent: func(task string) *call {
		args := object{"subagent_type": "general-purpose", "description": "Helper", "prompt": task, "run_in_background": false}
		return &call{name: "Agent", args: args}
	},
	loadMCP: &call{name: "ToolSearch", args: object{"query": "select:mcp__plugin_clew_clew__recap,mcp__plugin_clew_clew__search"}},
}, {
	name: "codex", source: "codex", program: "codex", npm: "@openai/codex", binary: ".bin/codex",
	env:     []string{"LOCAL_KEY=dummy"},
	files:   map[string]string{".codex/config.toml": codexConfig},
	oneShot: []string{"exec"},
	ready:   "for shortcuts", compact: "/compact",
	dialogs: []dialog{{"Hooks need review", []string{"Down", "Enter"}}},
	api:     responsesAPI, asksSummary: []string{"CONTEXT CHECKPOINT COMPACTION"},
	summary: "%s", title: jsonTitle, fullContext: 990000,
	shell: shellTool("exec_command", "cmd"),
	mcp:   func(tool string, args object) *call { return &call{name: tool, namespace: "mcp__clew", args: args} },
	subagent: func(task string) *call {
		return &call{name: "spawn_agent", namespace: "multi_agent_v1", args: object{"message": task}}
	},
	detaches: true,
}, {
	name: "opencode", source: "opencode", program: "opencode", npm: "opencode-ai", binary: "opencode-linux-x64/bin/opencode",
	env:     opencodeEnv,
	files:   map[string]string{".config/opencode/opencode.json": opencodeConfig},
	oneShot: []string{"run"}, splits: true,
	ready: "Ask anything", compact: "/compact",
	api: chatAPI, asksSummary: []string{"context summarization agent"},
	summary: "## Objective\n- %s", title: "Orchard", fullContext: 99000,
	shell: shellTool("bash", "command"),
	mcp:   mcpTools("clew_"),
	subagent: func(task string) *call {
		return &call{name: "task", args: object{"subagent_type": "general", "description": "Helper", "prompt": task}}
	},
}, {
	name: "opencode-2", source: "opencode", program: "opencode",
	npm: "@opencode/cli", binary: "@opencode/cli-linux-x64/bin/opencode",
	env:      opencodeEnv,
	files:    map[string]string{".config/opencode/opencode.json": opencodeConfig},
	terminal: []string{"--standalone"},
	oneShot:  []string{"run", "--standalone"}, splits: true,
	ready: "Ask anything", compact: "/compact",
	api: chatAPI, asksSummary: []string{"You MUST summarize", "one consolidated summary"},
	summary: "## Objective\n- %s", title: "Orchard", fullContext: 99000,
	shell: shellTool("shell", "command"),
	mcp:   mcpTools("clew_"),
	subagent: func(task string) *call {
		return &call{name: "subagent", args: object{"agent": "general", "description": "Helper", "prompt": task}}
	},
}, {
	name: "gemini", source: "gemini", program: "gemini", npm: "@google/gemini-cli", binary: ".bin/gemini",
	env: []string{
		"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL={url}",
		"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
	},
	files: map[string]string{".gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}},
"general":{"enableAutoUpdate":false},"privacy":{"usageStatisticsEnabled":false},
"tools":{"shell":{"enableInteractiveShell":false}}}`},
	terminal: []string{"--yolo", "-m", "gemini-2.5-pro"},
	oneShot:  []string{"--yolo", "-m", "gemini-2.5-pro", "-p"},
	ready:    "Type your message", compact: "/compress",
	api: geminiAPI, asksSummary: []string{"state_snapshot"},
	summary: "<state_snapshot>%s</state_snapshot>", title: "Orchard", fullContext: 990000,
	shell:   shellTool("run_shell_command", "command"),
	mcp:     mcpTools("mcp_clew_"),
	assumes: true, needsPath: true,
}, {
	name: "copilot", source: "copilot", program: "copilot", npm: "@github/copilot", binary: ".bin/copilot",
	env: []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=demo",
		"COPILOT_PROVIDER_BASE_URL={url}/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_PROVIDER_MAX_PROMPT_TOKENS=100000",
	},
	terminal: []string{"--allow-all"},
	// The MCP tools are not allowed here: those that only read must need no approval.
	oneShot: []string{"--allow-tool", "shell", "--allow-all-paths", "-p"},
	dialogs: []dialog{{"Do you trust the files", []string{"Enter"}}},
	ready:   "commands", compact: "/compact",
	api: chatAPI, asksSummary: []string{"detailed summary of the conversation"},
	summary: "%s", title: "Orchard", fullContext: 99000,
	shell: func(command string) *call {
		return &call{name: "bash", args: object{"command": command, "description": "Run it"}, command: command}
	},
	mcp: mcpTools("clew-"),
	subagent: func(task string) *call {
		args := object{"name": "helper", "agent_type": "general-purpose", "description": "Helper", "prompt": task, "mode": "sync"}
		return &call{name: "task", args: args}
	},
}}

func shellTool(name, parameter string) func(string) *call {
	return func(command string) *call {
		return &call{name: name, args: object{parameter: command}, command: command}
	}
}

func mcpTools(prefix string) func(string, object) *call {
	return func(tool string, args object) *call { return &call{name: prefix + tool, args: args} }
}

func clientNames() (names []string) {
	for _, c := range clients {
		names = append(names, c.name)
	}
	return names
}

// clientsNamed returns all clients if there are no names.
func clientsNamed(names []string) (chosen []client, err error) {
	if len(names) == 0 {
		return clients, nil
	}
	for _, name := range names {
		at := slices.Index(clientNames(), name)
		if at < 0 {
			return nil, fmt.Errorf("unknown client %q; the clients are %s", name, strings.Join(clientNames(), ", "))
		}
		chosen = append(chosen, clients[at])
	}
	return chosen, nil
}
