package history

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clew/thread"
	"clew/thread/shell"
)

// unknown stands in a word for what only running the script would tell: a variable that it does not
// set, a substitution, or the arguments that xargs or find supply.
const unknown = "\x00"

// A script is a shell command line as the simple commands that it runs. Their words are in lower
// case, with the script's own variables put in, once for each value.
type script struct {
	text     string // in lower case
	commands []shell.Command
	parsed   bool
}

func parseScript(text string) *script {
	s := &script{text: strings.ToLower(text)}
	s.commands, s.parsed = shell.Parse(text)
	var variables map[string][]string
	if strings.Contains(text, "$") {
		variables = shell.Variables(text)
	}
	expandAll := func(words []string) (expanded []string) {
		for _, word := range words {
			for _, value := range expand(word, variables, 0) {
				expanded = append(expanded, strings.ToLower(value))
			}
		}
		return expanded
	}
	for i := range s.commands {
		c := &s.commands[i]
		c.Args, c.Writes, c.Input = expandAll(c.Args), expandAll(c.Writes), strings.ToLower(c.Input)
		c.Dir = strings.ToLower(c.Dir)
		if !thread.IsAbs(c.Dir) || !isPlainPath(c.Dir) {
			c.Dir = ""
		}
	}
	return s
}

var expansion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\$\\{\\w+\\}|\\$\\w+|\\$\\{[^}]*\\}|(?s)\\$\\(.*\\)|`.*`|\\$[$?@*!]|\\{\\w+\\.\\.\\w+\\}")
})

// expand returns the values that a word may have. Code, such as a program for awk, is left as it is.
func expand(word string, variables map[string][]string, depth int) []string {
	const deepest, mostValues = 6, 64
	if !strings.ContainsAny(word, "$`{") {
		return []string{word}
	}
	at := expansion().FindStringIndex(word)
	if at == nil || strings.ContainsAny(word[:at[0]], "(;\n") {
		return []string{word}
	}
	name := strings.Trim(word[at[0]+1:at[1]], "{}")
	values := variables[name]
	switch {
	case name == "$":
		values = []string{"0"}
	case strings.HasPrefix(name, "(mktemp"):
		values = []string{"/tmp/tmp.0"}
	case word[at[0]] == '{':
		values = []string{"*"}
	case len(values) == 0 || len(values) > mostValues>>depth || depth == deepest:
		values = []string{unknown}
	}
	var expanded []string
	for _, value := range values {
		if next := word[:at[0]] + value + word[at[1]:]; depth < deepest {
			expanded = append(expanded, expand(next, variables, depth+1)...)
		} else {
			expanded = append(expanded, unknown)
		}
	}
	return slices.Compact(expanded)
}

// awkTargets returns the files that the print statements of a program for awk are redirected to.
func awkTargets(program string) (targets []string) {
	for _, match := range awkRedirect().FindAllStringSubmatch(program, -1) {
		target := strings.TrimSpace(match[1])
		if literal := strings.Trim(target, `"`); target != `"`+literal+`"` || strings.Contains(literal, `"`) {
			targets = append(targets, unknown)
		} else {
			targets = append(targets, literal)
		}
	}
	if strings.Contains(program, "system(") {
		targets = append(targets, unknown)
	}
	return targets
}

var awkRedirect = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bprintf?\b(?:"(?:[^"\\]|\\.)*"|\([^()]*\)|[^;}>"(\n])*>>?([^;}\n]+)`)
})

// writesUnknownFiles reports whether a program's source writes files whose names it works out.
func writesUnknownFiles(source string) bool {
	holds := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(source, part) })
	}
	if !holds(`'w'`, `"w"`, `'wb'`, `"wb"`, `'a')`, `"a")`, `'r+'`, `"r+"`, "write_text", "write_bytes", "writefile", "file.write", "inplace") {
		return false
	}
	if holds("glob", "walk(", "listdir", "iterdir", "scandir", "readdir", "environ", "process.env", "{name}", "${") {
		return true
	}
	literals := strings.FieldsFunc(source, func(r rune) bool { return r == '"' || r == '\'' })
	return !slices.ContainsFunc(literals, func(text string) bool {
		return isPlainPath(text) && len(path.Ext(text)) > 1 && text[0] != '.' || strings.HasPrefix(text, "/") && isPlainPath(text)
	})
}
