package history

import "strings"

// A simpleCommand is one program's part of a shell script.
type simpleCommand struct {
	words   []string
	targets []string // of its output redirections
}

// splitScript cuts a script into commands and words, well enough to tell which files it names. The
// lines of a here-document count as commands, since they are often a program.
func splitScript(script string) (commands []simpleCommand) {
	var current simpleCommand
	var word strings.Builder
	var quote rune
	redirected := false
	endWord := func() {
		switch {
		case word.Len() == 0:
			return
		case redirected:
			current.targets = append(current.targets, word.String())
		default:
			current.words = append(current.words, word.String())
		}
		word.Reset()
		redirected = false
	}
	endCommand := func() {
		if endWord(); len(current.words)+len(current.targets) > 0 {
			commands = append(commands, current)
		}
		current, redirected = simpleCommand{}, false
	}
	for _, r := range strings.NewReplacer("\\\n", " ", `\ `, "' '", `\;`, ";", `\'`, "", `\"`, "").Replace(script) {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			quote = r
		case r == '>':
			if text := word.String(); text == "1" || text == "2" { // a descriptor
				word.Reset()
			}
			endWord()
			redirected = true
		case strings.ContainsRune(" \t\r<", r), redirected && word.Len() == 0 && (r == '&' || r == '|'):
			endWord()
		case strings.ContainsRune(";|&\n()`", r):
			endCommand()
		default:
			word.WriteRune(r)
		}
	}
	endCommand()
	return commands
}
