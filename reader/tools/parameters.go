package tools

// The names of parameters, the likeliest to be meant first.
var (
	pathKeys        = []string{"file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path", "AbsolutePath", "TargetFile", "targetFile", "relativeWorkspacePath", "filepath"}
	pathListKeys    = []string{"paths"}
	fromLineKeys    = []string{"offset", "start_line", "startLine", "StartLine"}
	toLineKeys      = []string{"end_line", "endLine", "EndLine"}
	contentKeys     = []string{"content", "contents", "file_text", "CodeContent"}
	oldKeys         = []string{"old_string", "oldString", "old_str", "old", "oldText", "old_text", "TargetContent"}
	newKeys         = []string{"new_string", "newString", "new_str", "new", "newText", "new_text", "ReplacementContent"}
	replaceAllKeys  = []string{"replace_all", "replaceAll", "allowMultiple", "AllowMultiple"}
	editListKeys    = []string{"edits", "replacements", "ReplacementChunks"}
	patchKeys       = []string{"patchText", "patch", "input"}
	commandKeys     = []string{"command", "cmd", "CommandLine"}
	dirKeys         = []string{"workdir", "cwd", "Cwd", "working_directory", "dir_path"}
	patternKeys     = []string{"pattern", "query", "glob_pattern", "Query", "Pattern", "globPattern", "search_term"}
	searchPlaceKeys = []string{"path", "dir_path", "target_directory", "SearchPath", "SearchDirectory", "DirectoryPath", "dirpath", "directory_path"}
	taskKeys        = []string{"description", "task_name", "prompt", "message"}
	agentTypeKeys   = []string{"subagent_type", "agent_type", "agent_name", "agentName"}
	todoListKeys    = []string{"todos", "plan", "todoList"}
	todoTextKeys    = []string{"content", "step", "description", "title", "task"}
	planKeys        = []string{"plan"}
	questionKeys    = []string{"question", "prompt"}
	subjectKeys     = []string{"command", "url", "query", "skill", "subject", "description", "prompt", "message", "Url", "toolSummary"}
)
