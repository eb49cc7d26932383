package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"clew/cmd/clew/completion"
	"clew/format"
	"clew/reader/catalog"
	"clew/thread"
)

// mostSessionsOffered keeps a list of sessions quick to make and to read.
const mostSessionsOffered = 30

func completeCommand() command {
	return command{
		name: "complete", args: "SHELL", maxArgs: anyNumber, storeless: true, formats: []format.Format{format.Text},
		summary:  "Print the completion script for bash, zsh, fish or powershell",
		details:  "It completes commands, flags, sources, projects, and sessions with their titles.",
		examples: []string{"source <(clew complete bash)", "clew complete fish > ~/.config/fish/completions/clew.fish"},
		define: func(f *flagSet) action {
			words := f.Bool("words", false, "for the scripts: print the candidates for the last of the arguments")
			return func(ctx context.Context, a *app, args []string) error {
				if *words && len(args) > 0 {
					a.printCandidates(ctx, args)
					return nil
				}
				script, known := completion.Script(strings.Join(args, " "))
				if !known {
					return usagef("Name one shell: %s.", strings.Join(completion.Shells, ", "))
				}
				a.out.Print(script)
				return nil
			}
		},
	}
}

// listFlags returns those that take several words with commas between them.
func listFlags() []string { return []string{"--source", "--in", "--kind", "--op", "--tag"} }

type candidate struct{ value, description string }

func plainCandidates(values []string) (candidates []candidate) {
	for _, value := range values {
		candidates = append(candidates, candidate{value: value})
	}
	return candidates
}

func (a *app) printCandidates(ctx context.Context, words []string) {
	// bash makes three words of --flag=value, and the other shells one.
	if words[len(words)-1] == "=" {
		words = append(words, "")
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "=" })
	before, typed, lead := words[:len(words)-1], strings.TrimSpace(words[len(words)-1]), ""
	if flag, value, joined := strings.Cut(typed, "="); joined && strings.HasPrefix(flag, "--") {
		before, typed, lead = append(before, flag), value, flag+"="
	}
	if comma := strings.LastIndex(typed, ","); comma >= 0 && len(before) > 0 && slices.Contains(listFlags(), before[len(before)-1]) {
		lead, typed = lead+typed[:comma+1], typed[comma+1:]
	}
	for _, c := range a.candidates(ctx, before, typed) {
		if strings.HasPrefix(c.value, typed) && c.value != "" && c.value == format.Clean(c.value) && !strings.ContainsAny(c.value, "\t\n") {
			a.out.Print(lead + c.value + "\t" + format.Squeeze(c.description, 70) + "\n")
		}
	}
}

// candidates returns what may follow the given words.
func (a *app) candidates(ctx context.Context, before []string, typed string) []candidate {
	name, args := splitCommand(before)
	c, known := commandNamed(name)
	if !known {
		return append(commandCandidates(), candidate{"--help", "Show the guide"}, candidate{"--version", "Show the version"})
	}
	a.flags, _ = c.flagSet()
	flag := a.flags.awaitingValue(args)
	if flag != nil {
		args = args[:len(args)-1]
	}
	_ = a.flags.parse(args) // what was understood still narrows the sessions
	switch {
	case flag != nil:
		return a.valueCandidates(ctx, strings.ToUpper(flag.Name), flag.Annotations[choicesKey], typed)
	case strings.HasPrefix(typed, "-"):
		var flags []candidate
		for _, flag := range c.flagHelp() {
			flags = append(flags, candidate{"--" + flag.name, flag.usage})
			if strings.HasPrefix(typed, "--no") && a.flags.Lookup("no-"+flag.name) != nil && a.flags.Lookup("no-"+flag.name).Hidden {
				flags = append(flags, candidate{"--no-" + flag.name, "undo --" + flag.name})
			}
		}
		return flags
	case a.flags.NArg() > 0:
		return a.laterCandidates(ctx, name, a.flags.Arg(0), typed)
	case c.args == strings.ToLower(c.args) && c.args != "":
		return plainCandidates(strings.Split(strings.Trim(c.args, "[]"), "|"))
	}
	first := strings.FieldsFunc(c.args+" -", func(r rune) bool { return strings.ContainsRune(" []|.", r) })[0]
	return a.valueCandidates(ctx, first, nil, typed)
}

// laterCandidates returns what may follow a command's first argument.
func (a *app) laterCandidates(ctx context.Context, command, first, typed string) []candidate {
	switch {
	case command == "tag":
		return a.valueCandidates(ctx, "TAG", nil, typed)
	case command == "config" && first == "disabledSources":
		return a.valueCandidates(ctx, "SOURCE", nil, typed)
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
	for _, c := range allCommands() {
		candidates = append(candidates, candidate{c.name, c.summary})
	}
	return candidates
}

// valueCandidates returns the values of a flag or argument, by its name in capitals.
func (a *app) valueCandidates(ctx context.Context, what string, choices []string, typed string) (candidates []candidate) {
	switch what {
	case "COMMAND":
		return commandCandidates()
	case "SHELL":
		return plainCandidates(completion.Shells)
	case "KEY":
		return plainCandidates(settingKeys)
	}
	if choices != nil || a.openCatalog() != nil {
		return plainCandidates(choices)
	}
	switch what {
	case "SOURCE", "AGENT", "TO":
		return plainCandidates(a.sources)
	case "TAG":
		var tags []string
		for _, label := range a.marks.Labels.Sessions {
			tags = append(tags, label.Tags...)
		}
		slices.Sort(tags)
		return plainCandidates(slices.Compact(tags))
	case "PROJECT":
		for _, project := range a.catalog.Projects(ctx, catalog.Filter{}) {
			candidates = append(candidates, candidate{project.Path, thread.Plural(project.Sessions, "session")})
		}
	case "SESSION", "UNPACK", "REMOVE":
		return a.sessionCandidates(ctx, typed)
	}
	return candidates
}

// sessionCandidates offers the newest sessions: with nothing typed, of the current project.
func (a *app) sessionCandidates(ctx context.Context, typed string) (candidates []candidate) {
	var filter catalog.Filter
	if typed == "" {
		filter.Project = a.catalog.CurrentProject(ctx)
	}
	idOf := func(f *catalog.Session) string {
		if hex := f.HexID(); strings.HasPrefix(hex, typed) || !strings.HasPrefix(f.Location.ID, typed) {
			return hex
		}
		return f.Location.ID
	}
	for _, c := range catalog.Newest(ctx, a.catalog.All(ctx), func(ctx context.Context, f *catalog.Session) (candidate, bool) {
		if !strings.HasPrefix(idOf(f), typed) || !filter.Admits(ctx, f) {
			return candidate{}, false
		}
		session, _ := f.Describe(ctx) // the filter has read it
		return candidate{idOf(f), session.Title}, true
	}) {
		if candidates = append(candidates, c); len(candidates) == mostSessionsOffered {
			break
		}
	}
	return candidates
}
