package cli

import (
	"clew/cmd/clew/app"
	"clew/cmd/clew/picker"
	"clew/format"
)

func pickCommand() command {
	return command{
		name: "pick", args: "[WORDS...]",
		summary: "Browse, search, read and resume sessions interactively",
		details: `Bare ` + "`clew`" + ` opens it on a terminal. Typing matches titles and then content, Tab widens the list from the
current project to all, and ? lists the keys. WORDS are typed for you.

It draws on the terminal itself, so standard output carries only the choice. Leaving without one
exits with 130: id=$(clew pick --print) && clew read "$id".`,
		examples: []string{"clew pick", "clew pick --all retry budget", "clew pick --print --since 7d"},
		formats:  []format.Format{format.Text},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(picker.Request)
			f.rest = &r.Words
			f.BoolVar(&r.Print, "print", false, "Enter prints the session's Hex ID (the default if standard output is not a terminal)")
			f.filters(&r.Filters)
			return r
		},
	}
}

// defaultCommand returns what runs when none is named: the picker for a person at a terminal,
// unless the options are those of a listing.
func (c *invocation) defaultCommand(args []string) string {
	if !isTerminal(c.Stdin) || !isTerminal(c.Stdout) || c.Getenv("TERM") == "dumb" || c.app.CalledByAgent() {
		return "sessions"
	}
	flags := pickCommand().flagSet()
	if flags.parse(args) != nil || flags.Changed("format") {
		return "sessions"
	}
	return "pick"
}
