package tools

import (
	"slices"

	"clew/thread"
)

var toolNames = [...][]string{
	thread.Read: {
		"Read", "NotebookRead", "read", "read_file", "read_files", "read_many_files", "view", "view_file",
	},
	thread.Edit: {
		"Edit", "MultiEdit", "NotebookEdit", "edit", "multiedit", "edit_file", "replace", "str_replace",
		"apply_patch", "patch", "delete_file", "Delete",
	},
	thread.Write: {
		"Write", "write", "write_file", "create", "create_file",
	},
	thread.Shell: {
		"Bash", "PowerShell", "Shell", "bash", "powershell", "shell", "shell_command", "exec_command", "local_shell",
		"run_shell_command", "run_terminal_command", "run_in_terminal", "run_command",
	},
	thread.Search: {
		"Grep", "Glob", "LS", "WebSearch", "grep", "glob", "list", "list_dir", "list_directory", "web_search", "websearch",
	},
	thread.Spawn: {
		"Agent", "Task", "Workflow", "task", "spawn_agent",
	},
	thread.Todo: {
		"TodoWrite", "todowrite", "update_plan", "write_todos",
	},
	thread.Plan: {
		"ExitPlanMode", "exit_plan_mode",
	},
	thread.Ask: {
		"AskUserQuestion", "question", "ask_user", "request_user_input",
	},
}

// ActionOf returns what the tool of that name does.
func ActionOf(name string) thread.Action {
	for action, names := range toolNames {
		if slices.Contains(names, name) {
			return thread.Action(action)
		}
	}
	return thread.Other
}

// The names of parameters, the likeliest to be meant first.
var (
	pathKeys        = []string{"file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path"}
	pathListKeys    = []string{"paths"}
	fromLineKeys    = []string{"offset", "start_line", "startLine"}
	toLineKeys      = []string{"end_line", "endLine"}
	contentKeys     = []string{"content", "contents", "file_text"}
	oldKeys         = []string{"old_string", "oldString", "old_str"}
	newKeys         = []string{"new_string", "newString", "new_str"}
	replaceAllKeys  = []string{"replace_all", "replaceAll"}
	editListKeys    = []string{"edits", "replacements"}
	patchKeys       = []string{"patchText", "patch", "input"}
	commandKeys     = []string{"command", "cmd"}
	patternKeys     = []string{"pattern", "query", "glob_pattern"}
	searchPlaceKeys = []string{"path", "dir_path", "target_directory"}
	taskKeys        = []string{"description", "task_name", "prompt", "message"}
	agentTypeKeys   = []string{"subagent_type", "agent_type"}
	todoListKeys    = []string{"todos", "plan", "todoList"}
	todoTextKeys    = []string{"content", "step", "description", "title", "task"}
	planKeys        = []string{"plan"}
	questionKeys    = []string{"question", "prompt"}
	subjectKeys     = []string{"command", "url", "query", "skill", "subject", "description", "prompt", "message"}
)
