package tools

import (
	"slices"

	"clew/thread"
)

var toolNames = [...][]string{
	thread.Read: {
		"Read", "NotebookRead", "read", "read_file", "read_files", "read_many_files", "view", "view_file",
		"read_file_v2", "ReadFile",
		"copilot_readFile",
	},
	thread.Edit: {
		"Edit", "MultiEdit", "NotebookEdit", "edit", "multiedit", "edit_file", "replace", "str_replace",
		"apply_patch", "patch", "delete_file", "Delete",
		"multi_edit", "move_file", "replace_file_content", "multi_replace_file_content", "StrReplace", "ApplyPatch", "edit_file_v2", "search_replace",
		"replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file",
		"copilot_replaceString", "copilot_multiReplaceString", "copilot_insertEdit", "copilot_applyPatch",
	},
	thread.Write: {
		"Write", "write", "write_file", "create", "create_file",
		"write_to_file", "copy_file",
		"copilot_createFile",
	},
	thread.Shell: {
		"Bash", "PowerShell", "Shell", "bash", "powershell", "shell", "shell_command", "exec_command", "local_shell",
		"run_shell_command", "run_terminal_command", "run_in_terminal", "run_command",
		"run_terminal_cmd", "run_terminal_command_v2",
		"copilot_runInTerminal",
	},
	thread.Search: {
		"Grep", "Glob", "LS", "WebSearch", "grep", "glob", "list", "list_dir", "list_directory", "web_search", "websearch",
		"code_search", "grep_search", "find_by_name", "search_web", "codebase_search", "glob_file_search", "list_dir_v2", "ripgrep_raw_search", "SemanticSearch",
		"rg", "search_file_content", "google_web_search", "file_search", "semantic_search",
		"copilot_findTextInFiles", "copilot_findFiles", "copilot_listDirectory", "copilot_searchCodebase",
	},
	thread.Spawn: {
		"Agent", "Task", "Workflow", "task", "spawn_agent",
		"spawn_agents", "invoke_subagent", "task_v2",
		"invoke_agent", "delegate_to_agent", "runSubagent",
	},
	thread.Todo: {
		"TodoWrite", "todowrite", "update_plan", "write_todos",
		"todo_write",
		"update_todo", "manage_todo_list",
	},
	thread.Plan: {
		"ExitPlanMode", "exit_plan_mode", "plan_exit",
		"create_plan", "CreatePlan",
	},
	thread.Ask: {
		"AskUserQuestion", "question", "ask_user", "request_user_input",
		"AskQuestion", "ask_question",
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
	pathKeys        = []string{"file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path", "AbsolutePath", "TargetFile", "targetFile", "relativeWorkspacePath"}
	pathListKeys    = []string{"paths"}
	fromLineKeys    = []string{"offset", "start_line", "startLine", "StartLine"}
	toLineKeys      = []string{"end_line", "endLine", "EndLine"}
	contentKeys     = []string{"content", "contents", "file_text", "CodeContent"}
	oldKeys         = []string{"old_string", "oldString", "old_str", "old", "TargetContent"}
	newKeys         = []string{"new_string", "newString", "new_str", "new", "ReplacementContent"}
	replaceAllKeys  = []string{"replace_all", "replaceAll", "allowMultiple", "AllowMultiple"}
	editListKeys    = []string{"edits", "replacements", "ReplacementChunks"}
	patchKeys       = []string{"patchText", "patch", "input"}
	commandKeys     = []string{"command", "cmd", "CommandLine"}
	dirKeys         = []string{"workdir", "cwd", "Cwd", "working_directory", "dir_path"}
	patternKeys     = []string{"pattern", "query", "glob_pattern", "Query", "Pattern", "globPattern", "search_term"}
	searchPlaceKeys = []string{"path", "dir_path", "target_directory", "SearchPath", "SearchDirectory", "DirectoryPath"}
	taskKeys        = []string{"description", "task_name", "prompt", "message"}
	agentTypeKeys   = []string{"subagent_type", "agent_type", "agent_name", "agentName"}
	todoListKeys    = []string{"todos", "plan", "todoList"}
	todoTextKeys    = []string{"content", "step", "description", "title", "task"}
	planKeys        = []string{"plan"}
	questionKeys    = []string{"question", "prompt"}
	subjectKeys     = []string{"command", "url", "query", "skill", "subject", "description", "prompt", "message", "Url", "toolSummary"}
)
