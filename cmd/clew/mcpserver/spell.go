package mcpserver

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clew/cmd/clew/app"
	"clew/format"
)

// Continuation implements app.Speller.
func (c *call) Continuation(request app.Request) string { return spell(request, c.own) }

// Suggestion implements app.Speller.
func (c *call) Suggestion(request app.Request) string { return spell(request, ownArguments{}) }

// Offers implements app.Speller.
func (c *call) Offers(option string) bool { return c.parameter(option) != nil }

// spell words a request as a call of its tool, or returns "" if it has none.
func spell(request app.Request, own ownArguments) string {
	for i := range tools {
		next := tools[i].newCall()
		bound := reflect.ValueOf(next.request).Elem()
		if bound.Type() == reflect.TypeOf(request) {
			bound.Set(reflect.ValueOf(request))
			next.own = own
			return next.String()
		}
	}
	return ""
}

// mention matches what a note may say in the command line's terms: a command, or an option and the
// word after it. It matches a quoted text and a path too, so that nothing within is taken for either.
var mention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`clew ([^`]+)`" + `|"(?:[^"\\]|\\.)*"|/[^\s.;]+|\B--([a-z][a-z_-]*)( [a-z,]*[a-z])?`)
})

// reword puts the notes of a call in the tools' terms.
func (c *call) reword(notes string) string {
	var out strings.Builder
	for line := range strings.Lines(notes) {
		// The items of a list are recorded text, such as titles.
		if isItem := strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "  and "); !isItem {
			line = c.rewordLine(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

// rewordLine leaves out advice that no tool can follow, which may be the whole line.
func (c *call) rewordLine(line string) string {
	var kept []string
	for i, clause := range clauses(strings.TrimSuffix(line, "\n")) {
		reworded, usable := c.rewordClause(clause)
		tellsWhatIsWrong := i == 0 && (strings.HasPrefix(line, "Error: ") || strings.HasPrefix(line, "Warning: "))
		if usable || tellsWhatIsWrong {
			kept = append(kept, reworded)
		} else if last := len(kept) - 1; last >= 0 {
			kept[last] = strings.TrimRight(kept[last], ".;") + "."
		}
	}
	if len(kept) == 0 {
		return ""
	}
	return strings.Join(kept, " ") + "\n"
}

// clauses splits a line at the spaces after its full stops and semicolons, outside of quotes.
func clauses(line string) (parts []string) {
	blanked := mention().ReplaceAllStringFunc(line, func(text string) string { return strings.Repeat("_", len(text)) })
	start := 0
	for i := 1; i < len(blanked); i++ {
		if blanked[i] == ' ' && (blanked[i-1] == '.' || blanked[i-1] == ';') {
			parts, start = append(parts, line[start:i]), i+1
		}
	}
	return append(parts, line[start:])
}

func (c *call) rewordClause(clause string) (reworded string, usable bool) {
	usable = true
	reworded = mention().ReplaceAllStringFunc(clause, func(text string) string {
		match := mention().FindStringSubmatch(text)
		command, option, after := match[1], match[2], match[3]
		if command != "" {
			spelled, ok := rewordCommand(command)
			usable = usable && ok
			return "`" + spelled + "`"
		}
		if option == "" {
			return text
		}
		p := c.parameter(option)
		words := strings.Split(strings.TrimSpace(after), ",")
		switch {
		case p == nil:
			usable = false
			return "`" + option + "`" + after
		case p.kind == "boolean" && !strings.HasPrefix(after, " must"):
			return p.name + "=true" + after
		case p.kind == "array" && slices.Contains(p.choices, words[0]):
			return p.name + "=" + format.Compact(words)
		case slices.Contains(p.choices, words[0]):
			return p.name + "=" + format.Compact(words[0])
		}
		return "`" + p.name + "`" + after
	})
	return reworded, usable
}

// rewordCommand returns the call that a note's command stands for. A command that has no tool stays
// as it is, and is of use only if it has no flags.
func rewordCommand(command string) (spelled string, usable bool) {
	words := strings.Fields(command)
	at := slices.IndexFunc(tools, func(t tool) bool { return t.command == words[0] })
	if at < 0 {
		return "clew " + words[0], len(words) == 1
	}
	next := tools[at].newCall()
	if len(words) == 1 {
		return next.name, true
	}
	positional := next.parameters
	for words = words[1:]; len(words) > 0; words = words[1:] {
		option, isOption := strings.CutPrefix(words[0], "--")
		p, value := next.parameter(option), "true"
		switch {
		case !isOption && len(positional) > 0:
			p, value, positional = positional[0], words[0], positional[1:]
		case p != nil && p.kind != "boolean" && len(words) > 1:
			value, words = words[1], words[1:]
		}
		if p == nil || p.set(value) != nil {
			return next.name, false
		}
	}
	return next.String(), true
}
