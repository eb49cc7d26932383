package cli

import (
	"clew/cmd/clew/app"
	"clew/format"
)

// A command is one row of the table from which parsing, help and completion derive.
type command struct {
	name     string
	args     string // its positional arguments, as usage shows them
	summary  string
	details  string // paragraphs for its help
	examples []string
	// formats are the values of --format, the default first; nil is text, json and ndjson.
	formats []format.Format
	// storeless commands have none of the catalog's flags.
	storeless bool
	secrets   secretsFlag
	// neverFails makes it exit with 0 and one line on standard error, whatever went wrong.
	neverFails bool
	// define binds the command's flags and arguments to a new request, and returns its address.
	// A command that does more than run that request, or has none, sets the flags' action.
	define func(*flagSet) app.Request
}

// A secretsFlag is the flag by which a command departs from what the app masks for its request.
type secretsFlag uint8

const (
	redactFlag secretsFlag = iota + 1 // for what is read on the spot
	revealFlag                        // for what is made to be passed on
)

func (c command) formatNames() (names []string) {
	if c.formats == nil {
		c.formats = []format.Format{format.Text, format.JSON, format.NDJSON}
	}
	for _, each := range c.formats {
		names = append(names, string(each))
	}
	return names
}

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
			fixCommand(),
			commitsCommand(),
			logCommand(),
			pickCommand(),
		}},
		{"read", []command{
			outlineCommand(),
			readCommand(),
			ranCommand(),
			workflowsCommand(),
			recapCommand(),
			exportCommand(),
		}},
		{"files", []command{
			filesCommand(),
			diffCommand(),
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
			modelCommand(),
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

// A Command is what the table promises of one command.
type Command struct {
	Name    string
	Formats []string
	Flags   []Flag
}

// Commands describes the whole table, for checks that must cover every command.
func Commands() (all []Command) {
	for _, c := range allCommands() {
		all = append(all, Command{c.name, c.formatNames(), c.flags()})
	}
	return all
}
