// Package completion holds the scripts that connect shells to "clew complete". They know no
// command or flag: each passes the words typed so far to the program, which answers with lines of
// a value, a tab and a description. With no answer the shell completes file names.
//
// Values and descriptions come from transcripts, so no script ever evaluates one.
package completion

import "embed"

// Shells are those that have a script.
var Shells = []string{"bash", "zsh", "fish", "powershell"}

//go:embed clew.*
var scripts embed.FS

// Script returns the script for a shell.
func Script(shell string) (script string, ok bool) {
	if shell == "powershell" {
		shell = "ps1"
	}
	content, err := scripts.ReadFile("clew." + shell)
	return string(content), err == nil
}
