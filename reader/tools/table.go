package tools

import (
	"slices"

	"clew/thread"
)

// A Table holds one agent's names for its tools, by what they do. A name that it lacks is looked up
// in a small common table, unless it is listed under Other. A nil Table is the common one.
type Table struct {
	Other, Read, Edit, Write, Shell, Search, Spawn, Todo, Plan, Ask []string
}

// common holds the names that mean the same in every agent that has them.
var common = Table{
	Read:   []string{"read", "Read", "read_file"},
	Edit:   []string{"edit", "Edit", "MultiEdit", "multiedit", "edit_file", "apply_patch", "delete_file"},
	Write:  []string{"write", "Write", "write_file"},
	Shell:  []string{"bash", "Bash", "shell", "Shell", "powershell", "PowerShell"},
	Search: []string{"grep", "Grep", "glob", "Glob", "list_dir", "list_directory", "web_search", "WebSearch"},
	Spawn:  []string{"task", "Task", "spawn_agent"},
	Todo:   []string{"todo_write", "todowrite", "TodoWrite"},
	Ask:    []string{"ask_user"},
}

// ActionOf returns what the tool of that name does.
func (t *Table) ActionOf(name string) thread.Action {
	for _, table := range [...]*Table{t, &common} {
		if table == nil {
			continue
		}
		byAction := [...][]string{
			thread.Other: table.Other, thread.Read: table.Read, thread.Edit: table.Edit, thread.Write: table.Write,
			thread.Shell: table.Shell, thread.Search: table.Search, thread.Spawn: table.Spawn,
			thread.Todo: table.Todo, thread.Plan: table.Plan, thread.Ask: table.Ask,
		}
		for action, names := range byAction {
			if slices.Contains(names, name) {
				return thread.Action(action)
			}
		}
	}
	return thread.Other
}

// New returns the call of the named tool.
func (t *Table) New(name, callID, input string) *thread.Tool {
	return As(t.ActionOf(name), name, callID, input)
}
