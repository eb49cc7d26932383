package cli

import (
	"strings"

	"clew/cmd/clew/app"
	"clew/format"
)

// manPage is, beside Markdown, a format in which help prints the whole manual.
const manPage format.Format = "man"

// sharedFlags returns the groups of flags that several commands have, which the manual gives once.
func sharedFlags() []command {
	return []command{{
		name: "Common flags", summary: "Every command that reads a store has these",
		define: func(*flagSet) app.Request { return nil },
	}, {
		name: "Session filters", summary: "These select sessions on every command over many", storeless: true,
		define: func(f *flagSet) app.Request {
			f.filters(new(app.Filters))
			return nil
		},
	}}
}

// A manualSection is a command, or a group of shared flags.
type manualSection struct {
	title, usage, text string
	flags              []Flag
	examples           []string
}

func manualSections() (sections []manualSection) {
	described := map[string]string{} // the group that a flag's description belongs to
	for _, c := range append(sharedFlags(), allCommands()...) {
		section := manualSection{title: c.name, text: strings.TrimSpace(c.summary + ".\n\n" + c.details), examples: c.examples}
		_, isCommand := commandNamed(c.name)
		filters := 0
		for _, flag := range c.flags() {
			switch group := described[flag.Usage]; {
			case group == "Session filters" && flag.Name != "project":
				filters++
			case group == "" || flag.Name == "project":
				section.flags = append(section.flags, flag)
				if !isCommand {
					described[flag.Usage] = c.name
				}
			}
		}
		if isCommand {
			section.usage = c.usage()
		}
		if filters > 0 {
			section.text += "\n\nIt takes the session filters."
		}
		sections = append(sections, section)
	}
	return sections
}

func printMarkdownManual(out *format.Printer) {
	out.Print("# Commands\n\nThis page is the output of `clew help --format markdown`.\n\n```text\n")
	printGuide(out)
	out.Print("```\n\nEvery boolean flag has a `--no-` form. Flags may stand before or after arguments, and `--` ends them.\n")
	for _, section := range manualSections() {
		out.Printf("\n## %s\n\n", section.title)
		if section.usage != "" {
			out.Printf("    %s\n\n", section.usage)
		}
		out.Print(strings.ReplaceAll(section.text, "\n  ", "\n    ") + "\n")
		if len(section.flags) > 0 {
			out.Print("\n| Flag | Meaning |\n|---|---|\n")
		}
		for _, flag := range section.flags {
			out.Printf("| `%s` | %s |\n", flag.spelling(), strings.ReplaceAll(flag.Usage, "|", `\|`))
		}
		if len(section.examples) > 0 {
			out.Printf("\n```sh\n%s\n```\n", strings.Join(section.examples, "\n"))
		}
	}
}

// roff keeps each line of a text from being taken for a request or an escape.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, `"`, `\(dq`, "\n", "\n\\&").Replace(strings.TrimSpace(text))
}

// roffProse lets man fill the paragraphs of a help text, and makes a list of its indented tables.
func roffProse(text string) string {
	var page strings.Builder
	for line := range strings.Lines(text) {
		term, meaning, isRow := strings.Cut(strings.TrimSpace(line), "  ")
		switch {
		case term == "":
			page.WriteString(".PP\n")
		case isRow && line[0] == ' ':
			page.WriteString(".TP\n.B " + roff(term) + "\n" + roff(meaning) + "\n")
		default:
			page.WriteString(roff(line) + "\n")
		}
	}
	return page.String()
}

func printManPage(out *format.Printer) {
	out.Print(".TH CLEW 1\n.nh\n.ad l\n.SH NAME\nclew \\- read and search the transcripts of coding agents\n")
	out.Printf(".SH SYNOPSIS\n.B clew\nCOMMAND [ARGUMENTS] [flags]\n.SH DESCRIPTION\n%s.SH COMMANDS\n", roffProse(out.Render(printGuide)))
	for _, section := range manualSections() {
		heading := section.title
		if section.usage != "" {
			heading = section.usage
		}
		out.Printf(".SS \"%s\"\n%s", roff(heading), roffProse(section.text))
		for _, flag := range section.flags {
			out.Printf(".TP\n.B %s\n%s\n", roff(flag.spelling()), roff(flag.Usage))
		}
		if len(section.examples) > 0 {
			out.Printf(".PP\n.nf\n%s\n.fi\n", roff(strings.Join(section.examples, "\n")))
		}
	}
}
