// Package shell takes a recorded command line apart into the simple commands that it runs. Nothing
// is executed or expanded: a variable or a substitution stays as it was written.
package shell

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// None is the index of no command.
const None = -1

// The parser recurses without bound, so a script with more bytes or brackets than these is not parsed.
const maxScript, maxBrackets = 256 << 10, 5000

// A Command is one simple command of a script.
type Command struct {
	Args   []string // the program first, without quotes; empty for a bare redirection
	Env    []string // the assignments before it, as NAME=VALUE
	Dir    string   // where the script's own "cd" led before it; empty if it had none
	Writes []string // the files that its output is redirected to
	Input  string   // its here-document

	// After is the index of the command that must have succeeded for this one to run, as in "a && b".
	// Unless is that of the one that must have failed, and From of the one that is piped into it.
	After, Unless, From int

	Piped      bool // its output goes into a pipe
	Decides    bool // if it runs and fails, the script exits non-zero
	Optional   bool // it is in a branch, a loop or a function, and may not have run
	Captured   bool // it is in a substitution, so its output is not shown
	Background bool
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}

// Parse returns the commands of a script in the order in which they start, those of "sh -c" among
// them. If the script is not valid Bash, as PowerShell or zsh's patterns may not be, parsed is
// false and the commands are a guess, made by cutting it at its operators.
func Parse(script string) (commands []Command, parsed bool) {
	var w walker
	parsed = w.script(script, context{decides: true, after: None, unless: None, from: None})
	if !parsed {
		return guess(script), false
	}
	return w.commands, true
}

func parseFile(script string) (*syntax.File, bool) {
	if len(script) > maxScript || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return nil, false
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(script), "")
	return file, err == nil
}

// guess reads a script as plain words and operators.
func guess(script string) (commands []Command) {
	const mostCommands = 200
	for line := range strings.Lines(strings.ReplaceAll(script, "; ", "\n")) {
		next := Command{After: None, Unless: None, From: None}
		for word := range strings.FieldsSeq(line) {
			if word != "&&" && word != "||" && word != "|" {
				if !strings.Contains(word, ">&") && (word != "&" || next.Args != nil) {
					next.Args = append(next.Args, strings.Trim(word, `"'`))
				}
				continue
			}
			at := len(commands)
			next.Piped = word == "|"
			commands = append(commands, next)
			next = (Command{After: None, Unless: None, From: None})
			switch word {
			case "&&":
				next.After = at
			case "||":
				next.Unless = at
			default:
				next.After, next.From = commands[at].After, at
			}
		}
		if next.Args != nil {
			commands = append(commands, next)
		}
		if len(commands) >= mostCommands {
			break
		}
	}
	for at := len(commands) - 1; at != None; at = commands[at].After {
		commands[at].Decides = true
	}
	return commands
}
