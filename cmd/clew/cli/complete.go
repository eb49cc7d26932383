package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"clew/cmd/clew/app"
	"clew/cmd/clew/completion"
	"clew/format"
	"clew/reader/catalog"
	"clew/thread"
)

// mostSessionsOffered keeps a list of sessions quick to make and to read.
const mostSessionsOffered = 30

func completeCommand() command {
	return command{
		name: "complete", args: "SHELL", storeless: true, formats: []format.Format{format.Text},
		summary:  "Print the completion script for bash, zsh, fish or powershell",
		details:  "It completes commands, flags, sources, projects, and sessions with their titles.",
		examples: []string{"source <(clew complete bash)", "clew complete fish > ~/.config/fish/completions/clew.fish"},
		define: func(f *flagSet) app.Request {
			var args []string
			f.rest = &args
			words := f.Bool("words", false, "for the scripts: print the candidates for the last of the arguments")
			f.action = func(ctx context.Context, c *invocation) error {
				if *words && len(args) > 0 {
					c.printCandidates(ctx, args)
					return nil
				}
				script, known := completion.Script(strings.Join(args, " "))
				if !known {
					return app.Usagef("Name one shell: %s.", strings.Join(completion.Shells, ", "))
				}
				c.app.Printer.Print(script)
				return nil
			}
			return nil
		},
	}
}

// listFlags take several words with commas between them.
var listFlags = []string{"--source", "--in", "--kind", "--op", "--tag"}

type candidate struct{ value, description string }

func plainCandidates(values []string) (candidates []candidate) {
	for _, value := range values {
		candidates = append(candidates, candidate{value: value})
	}
	return candidates
}

func (c *invocation) printCandidates(ctx context.Context, words []string) {
	// bash makes three words of --flag=value, and the other shells one.
	if words[len(words)-1] == "=" {
		words = append(words, "")
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "=" })
	before, typed, lead := words[:len(words)-1], strings.TrimSpace(words[len(words)-1]), ""
	if flag, value, joined := strings.Cut(typed, "="); joined && strings.HasPrefix(flag, "--") {
		before, typed, lead = append(before, flag), value, flag+"="
	}
	if comma := strings.LastIndex(typed, ","); comma >= 0 && len(before) > 0 && slices.Contains(listFlags, before[len(before)-1]) {
		lead, typed = lead+typed[:comma+1], typed[comma+1:]
	}
	for _, each := range c.candidates(ctx, before, typed) {
		isOneField := each.value != "" && each.value == format.Clean(each.value) && !strings.ContainsAny(each.value, "\t\n")
		if isOneField && strings.HasPrefix(each.value, typed) {
			c.app.Printer.Print(lead + each.value + "\t" + format.Squeeze(each.description, 70) + "\n")
		}
	}
}

// candidates returns what may follow the given words.
func (c *invocation) candidates(ctx context.Context, before []string, typed string) []candidate {
	name, args := splitCommand(before)
	command, known := commandNamed(name)
	if !known {
		return append(commandCandidates(), candidate{"--help", "Show the guide"}, candidate{"--version", "Show the version"})
	}
	flag := command.flagSet().awaitingValue(args)
	if flag != nil {
		args = args[:len(args)-1]
	}
	_ = c.parse(command, args) // what was understood still narrows the sessions
	switch {
	case flag != nil:
		return c.valueCandidates(ctx, strings.ToUpper(flag.Name), flag.Annotations[choicesKey], typed)
	case strings.HasPrefix(typed, "-"):
		var flags []candidate
		for _, flag := range command.flags() {
			flags = append(flags, candidate{"--" + flag.Name, flag.Usage})
			if strings.HasPrefix(typed, "--no") && c.flags.Lookup("no-"+flag.Name) != nil && c.flags.Lookup("no-"+flag.Name).Hidden {
				flags = append(flags, candidate{"--no-" + flag.Name, "undo --" + flag.Name})
			}
		}
		return flags
	case c.flags.NArg() > 0:
		return c.laterCandidates(ctx, name, c.flags.Arg(0), typed)
	case command.args == strings.ToLower(command.args) && command.args != "":
		return plainCandidates(strings.Split(strings.Trim(command.args, "[]"), "|"))
	}
	first := strings.FieldsFunc(command.args+" -", func(r rune) bool { return strings.ContainsRune(" []|.", r) })[0]
	return c.valueCandidates(ctx, first, nil, typed)
}

// laterCandidates returns what may follow a command's first argument.
func (c *invocation) laterCandidates(ctx context.Context, command, first, typed string) []candidate {
	switch {
	case command == "tag":
		return c.valueCandidates(ctx, "TAG", nil, typed)
	case command == "config" && first == "disabledSources":
		return c.valueCandidates(ctx, "SOURCE", nil, typed)
	case command == "config" && (first == "cache" || first == "redact"):
		return plainCandidates([]string{"true", "false"})
	}
	return nil
}

// awaitingValue returns the flag that args end with, if it takes a value.
func (f *flagSet) awaitingValue(args []string) (flag *pflag.Flag) {
	if len(args) == 0 {
		return nil
	}
	if last := args[len(args)-1]; strings.HasPrefix(last, "--") {
		flag = f.Lookup(last[2:])
	} else if len(last) == 2 && last[0] == '-' {
		flag = f.ShorthandLookup(last[1:])
	}
	if flag == nil || flag.NoOptDefVal != "" {
		return nil
	}
	return flag
}

func commandCandidates() (candidates []candidate) {
	for _, each := range allCommands() {
		candidates = append(candidates, candidate{each.name, each.summary})
	}
	return candidates
}

// valueCandidates returns the values of a flag or argument, by its name in capitals.
func (c *invocation) valueCandidates(ctx context.Context, what string, choices []string, typed string) (candidates []candidate) {
	switch what {
	case "COMMAND":
		return commandCandidates()
	case "SHELL":
		return plainCandidates(completion.Shells)
	case "KEY":
		return plainCandidates(app.SettingKeys)
	}
	if choices != nil || c.app.OpenCatalog() != nil {
		return plainCandidates(choices)
	}
	switch what {
	case "SOURCE", "AGENT", "TO":
		return plainCandidates(c.app.SourceNames())
	case "TAG":
		return plainCandidates(c.app.TagsInUse())
	case "PROJECT":
		for _, project := range c.app.Catalog.Projects(ctx, catalog.Filter{}) {
			candidates = append(candidates, candidate{project.Path, thread.Plural(project.Sessions, "session")})
		}
	case "SESSION", "UNPACK", "REMOVE":
		return c.sessionCandidates(ctx, typed)
	}
	return candidates
}

// sessionCandidates offers the newest sessions: with nothing typed, of the current project.
func (c *invocation) sessionCandidates(ctx context.Context, typed string) (candidates []candidate) {
	var filter catalog.Filter
	if typed == "" {
		filter.Project = c.app.Catalog.CurrentProject(ctx)
	}
	idOf := func(f *catalog.Session) string {
		if hex := f.HexID(); strings.HasPrefix(hex, typed) || !strings.HasPrefix(f.Location.ID, typed) {
			return hex
		}
		return f.Location.ID
	}
	for _, each := range catalog.Newest(ctx, c.app.Catalog.All(ctx), func(ctx context.Context, f *catalog.Session) (candidate, bool) {
		if !strings.HasPrefix(idOf(f), typed) || !filter.Admits(ctx, f) {
			return candidate{}, false
		}
		session, _ := f.Describe(ctx) // the filter has read it
		return candidate{idOf(f), session.Title}, true
	}) {
		candidates = append(candidates, each)
		if len(candidates) == mostSessionsOffered {
			break
		}
	}
	return candidates
}
