package tools

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/thread"
)

var (
	pollNames = []string{"BashOutput", "TaskOutput", "AgentOutputTool", "read_bash", "write_bash", "read_powershell", "write_powershell"}
	killNames = []string{"KillShell", "KillBash", "TaskStop", "stop_bash", "stop_powershell"}
	jobKeys   = []string{"task_id", "bash_id", "shell_id", "shellId", "agentId", "sessionId"}
)

// ReadFollowup sets the Followup of a call that polls or kills background work. It is called once
// the call has its result, and leaves any other call as it is.
func ReadFollowup(name string, tool *thread.Tool) {
	kills := slices.Contains(killNames, name)
	if !kills && !slices.Contains(pollNames, name) {
		return
	}
	followup := &thread.Followup{Task: first(gjson.ParseBytes(tool.Input), jobKeys).String(), Acts: kills || strings.HasPrefix(name, "write_")}
	tool.Followup = followup
	switch result := tool.Result; {
	case result == nil:
	case result.ExitCode != 0:
		followup.State, followup.ExitCode = thread.TaskFailed, result.ExitCode
	case kills && !result.Error:
		followup.State = thread.TaskStopped
	case kills: // "... cannot be killed (status: completed)"
		followup.State = thread.ParseTaskState(between(result.Text, "(status: ", ")"))
	default:
		const header = 400 // the work's own output follows it
		head := result.Text[:min(len(result.Text), header)]
		followup.State = thread.ParseTaskState(between(head, "<status>", "<"))
		followup.ExitCode, _ = strconv.Atoi(between(head, "<exit_code>", "<"))
	}
}

func between(text, opening, closing string) string {
	_, text, _ = strings.Cut(text, opening)
	text, _, _ = strings.Cut(text, closing)
	return text
}
