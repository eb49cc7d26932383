package cli

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"clew/cmd/clew/app"
	"clew/format"
)

// Continuation implements app.Speller. A flag whose value stays is repeated as it was typed.
func (c *invocation) Continuation(request app.Request) string {
	next := c.flagsOf(request)
	next.common = c.flags.common
	next.common.Cache = 0 // the output is the same with it and without
	stays := func(name string) bool {
		now, then := c.flags.Lookup(name), next.Lookup(name)
		return now != nil && then != nil && now.Value.String() == then.Value.String() && !slices.Contains(next.cursor, name)
	}
	var repeated []string
	for _, given := range c.flags.given {
		if stays(given.name) {
			repeated = append(repeated, spellFlag(next.Lookup(given.name), given.value)...)
		}
	}
	if next.cursorFirst {
		return next.commandLine(append(next.spellValues(stays), repeated...))
	}
	return next.commandLine(append(repeated, next.spellValues(stays)...))
}

// Suggestion implements app.Speller.
func (c *invocation) Suggestion(request app.Request) string {
	next := c.flagsOf(request)
	next.common = commonFlags{format: format.Format(next.Lookup("format").DefValue)}
	flags := next.spellValues(func(string) bool { return false })
	for _, root := range c.app.Catalog.Roots {
		flags = append(flags, "--root", root)
	}
	return next.commandLine(flags)
}

// Offers implements app.Speller.
func (c *invocation) Offers(option string) bool { return c.flags.Lookup(option) != nil }

// flagsOf returns the flags of a request's command, set to its values. A budget tries many
// continuations, so each command's are bound once.
func (c *invocation) flagsOf(request app.Request) *flagSet {
	kind := reflect.PointerTo(reflect.TypeOf(request))
	if c.spellers[kind] == nil {
		c.spellers[kind] = flagsFor(kind, append([]command{c.command}, allCommands()...))
	}
	f := c.spellers[kind]
	reflect.ValueOf(f.request).Elem().Set(reflect.ValueOf(request))
	return f
}

func flagsFor(request reflect.Type, commands []command) *flagSet {
	for _, command := range commands {
		if f := command.flagSet(); reflect.TypeOf(f.request) == request {
			return f
		}
	}
	panic(fmt.Sprintf("no command makes a %v", request))
}

// spellValues returns the flags that are not at their defaults, but for those to skip. The help has
// the flags that matter most first, and a command line reads best with them last.
func (f *flagSet) spellValues(skip func(name string) bool) (words []string) {
	f.VisitAll(func(flag *pflag.Flag) {
		_, isOpposite := flag.Value.(oppositeValue)
		if value := flag.Value.String(); value != flag.DefValue && !isOpposite && !skip(flag.Name) {
			words = append(spellFlag(flag, value), words...)
		}
	})
	return words
}

func spellFlag(flag *pflag.Flag, value string) []string {
	switch flag.NoOptDefVal {
	case "":
		return []string{"--" + flag.Name, value}
	case value:
		return []string{"--" + flag.Name}
	}
	return []string{"--" + flag.Name + "=" + value}
}

// commandLine returns the command with its arguments and the given flags, for a shell.
func (f *flagSet) commandLine(flags []string) string {
	var args []string
	for _, argument := range f.arguments {
		if text := argument.String(); text != "" {
			args = append(args, text)
		}
	}
	if f.rest != nil {
		args = append(args, *f.rest...)
	}
	command := []string{"clew", f.Name()}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return format.Command(slices.Concat(command, flags, []string{"--"}, args)...)
	}
	return format.Command(slices.Concat(command, args, flags)...)
}
