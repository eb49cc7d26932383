package cli

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/pflag"

	"clew/cmd/clew/app"
	"clew/format"
)

const helpWidth = 100

// guide is the top of "clew --help". With the list of commands it fits one screen.
const guide = `clew reads the transcripts that coding agents save. It needs no index and never changes them.

Lost your context? With no SESSION, these read the calling session, else the project's newest:
  clew recap                            where the work stands, and what led there
  clew outline --last 40                one numbered row for each recent event
  clew read --entry 131 --tokens 2000   one event in full: a call with its input and result
  clew read -r user --no-compactions    all that the person said, word for word
  clew outline --errors                 every failed call, and why; --subagent 12: the thread of #12

Looking for something said or done?
  clew search "retry budget" --all      --in all adds tool output; --meaning takes a question
  clew read HEX#131 --context 2         open a hit at its address, with its neighbours
  clew fix "ERROR"                      what fixed this error before, in any project
  clew sessions --all                   newest first; give a Hex ID or a title as SESSION

--tokens N bounds the output, which then names the command that continues. --format json|ndjson is
for programs. Exit status: 0 done, 1 nothing found, 2 error, 4 no such session or entry.
Times are shown local on a terminal and in UTC when piped. A date that you type is local.

Commands (clew help COMMAND):
`

func helpCommand() command {
	return command{
		name: "help", args: "[COMMAND]", storeless: true, formats: []format.Format{format.Text, format.Markdown, manPage},
		summary: "Show the guide, or a command's flags",
		details: "With --format markdown or man it prints the manual of all commands.",
		define: func(f *flagSet) app.Request {
			var name app.Optional
			f.optionalArgument(&name)
			f.action = func(_ context.Context, c *invocation) error { return printHelpOn(c.app.Printer, name) }
			return nil
		},
	}
}

func printHelpOn(out *format.Printer, name app.Optional) error {
	switch c, known := commandNamed(name.Text); {
	case out.Format == format.Markdown:
		printMarkdownManual(out)
	case out.Format == manPage:
		printManPage(out)
	case !name.Given:
		printGuide(out)
	case known:
		printHelp(out, c)
	default:
		return unknownCommand(name.Text)
	}
	return nil
}

func printGuide(out *format.Printer) {
	out.Print(guide)
	for _, g := range commandTable() {
		out.Printf("  %-9s", g.title)
		for _, c := range g.commands {
			out.Print(" " + c.name)
		}
		out.Print("\n")
	}
}

func (c command) usage() string { return strings.TrimSpace("clew "+c.name+" "+c.args) + " [flags]" }

// A Flag is one flag as the help, the manual and completion show it.
type Flag struct {
	Name, Short, ValueName, Usage string
	Choices                       []string
}

func (h Flag) spelling() string {
	long := strings.TrimSpace("--" + h.Name + " " + h.ValueName)
	if h.Short == "" {
		return long
	}
	return "-" + h.Short + ", " + long
}

func (c command) flags() (flags []Flag) {
	f := c.flagSet()
	f.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			value, usage := pflag.UnquoteUsage(flag)
			flags = append(flags, Flag{flag.Name, flag.Shorthand, value, usage, flag.Annotations[choicesKey]})
		}
	})
	return flags
}

func printHelp(out *format.Printer, c command) {
	out.Printf("Usage: %s\n\n%s.\n", c.usage(), c.summary)
	if c.details != "" {
		out.Printf("\n%s\n", c.details)
	}
	out.Print("\nFlags:\n")
	const column = 26
	for _, flag := range c.flags() {
		lead := "  " + flag.spelling()
		if flag.Short == "" {
			lead = "    " + lead
		}
		usage := strings.ReplaceAll(ansi.Wordwrap(flag.Usage, helpWidth-column, ""), "\n", "\n"+strings.Repeat(" ", column))
		out.Print(format.Pad(lead+" ", column) + usage + "\n")
	}
	if len(c.examples) > 0 {
		out.Printf("\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	}
}
