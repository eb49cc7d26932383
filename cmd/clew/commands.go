package main

import (
	"context"

	"clew/format"
)

// A command is one row of the table from which parsing, help and completion derive.
type command struct {
	name     string
	args     string // its positional arguments, as usage shows them
	maxArgs  int    // or anyNumber
	summary  string
	details  string // paragraphs for its help
	examples []string
	// formats are the values of --format, the default first; nil is text, json and ndjson.
	formats []format.Format
	// storeless commands get no catalog and none of its flags.
	storeless bool
	secrets   secretsPolicy
	// neverFail commands exit with 0 and one line on standard error, whatever went wrong.
	neverFail bool
	// define adds the command's flags, and returns what runs once they are parsed.
	define func(*flagSet) action
}

// An action runs a command with its positional arguments.
type action func(ctx context.Context, a *app, args []string) error

const anyNumber = -1

// A group is a heading in the help.
type group struct {
	title    string
	commands []command
}

// commandTable returns every command, in the order of the help.
func commandTable() []group {
	return []group{
		{"find", []command{
			projectsCommand(),
			sessionsCommand(),
			searchCommand(),
			pickCommand(),
		}},
		{"read", []command{
			outlineCommand(),
			readCommand(),
			workflowsCommand(),
			recapCommand(),
			exportCommand(),
		}},
		{"files", []command{
			filesCommand(),
			blameCommand(),
			timelineCommand(),
			restoreCommand(),
		}},
		{"continue", []command{
			resumeCommand(),
			handoffCommand(),
		}},
		{"keep", []command{
			tagCommand(),
			renameCommand(),
			hideCommand(),
			archiveCommand(),
			cacheCommand(),
			configCommand(),
		}},
		{"inspect", []command{
			statsCommand(),
			tokensCommand(),
			doctorCommand(),
			mcpCommand(),
			hookCommand(),
			setupCommand(),
			completeCommand(),
			helpCommand(),
		}},
	}
}

func allCommands() (all []command) {
	for _, g := range commandTable() {
		all = append(all, g.commands...)
	}
	return all
}

func commandNamed(name string) (command, bool) {
	for _, c := range allCommands() {
		if c.name == name {
			return c, true
		}
	}
	return command{}, false
}
