package codex

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

// The tools of code mode, in which the model calls all others from JavaScript.
const (
	scriptTool     = "exec"
	scriptWaitTool = "wait"
)

// innerPrefix begins the id of a call that a script made.
const innerPrefix = "exec-"

// scriptAction returns what a script seems to do, before the records of what it ran are known.
func scriptAction(script []byte) thread.Action {
	switch {
	case bytes.Contains(script, []byte("exec_command(")):
		return thread.Shell
	case bytes.Contains(script, []byte("apply_patch(")):
		return thread.Edit
	case bytes.Contains(script, []byte("update_plan(")):
		return thread.Todo
	}
	return thread.Other
}

// stringValue matches the rest of a property whose value is one double-quoted string.
const stringValue = `"?\s*:\s*("(?:[^"\\\n]|\\.)*")\s*`

var (
	commandLiteral = kit.Pattern(`\bcmd` + stringValue + `[,}]`)
	todoLiteral    = kit.Pattern(`\bstep` + stringValue + `,\s*"?status` + stringValue)
)

// literalCommands returns the commands that a script spells out. They stand in where the client has
// not recorded what it ran: in the legacy layout, and while the script is running.
func literalCommands(script string) string {
	var commands []string
	for _, match := range commandLiteral().FindAllStringSubmatch(script, -1) {
		commands = append(commands, gjson.Parse(match[1]).Str)
	}
	return strings.Join(commands, "\n")
}

// literalTodos returns the last to-do list that a script spells out, of which there is no other record.
func literalTodos(script string) (todos []thread.TodoItem) {
	start := strings.LastIndex(script, "update_plan(")
	if start < 0 {
		return nil
	}
	for _, match := range todoLiteral().FindAllStringSubmatch(script[start:], -1) {
		text, status := gjson.Parse(match[1]).Str, gjson.Parse(match[2]).Str
		todos = append(todos, thread.TodoItem{Text: text, Active: status == "in_progress", Done: status == "completed"})
	}
	return todos
}
