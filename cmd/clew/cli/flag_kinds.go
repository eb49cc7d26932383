package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"clew/cmd/clew/app"
)

// argument binds the next positional argument.
func (f *flagSet) argument(text *string) { f.arguments = append(f.arguments, app.Text{Text: text}) }

// optionalArgument is argument where an empty one differs from none.
func (f *flagSet) optionalArgument(text *app.Optional) { f.arguments = append(f.arguments, text) }

type flagValue struct{ app.Value }

func (flagValue) Type() string { return "value" }

// value adds a flag of any type that reads and spells itself.
func (f *flagSet) value(v app.Value, name, short, usage string) {
	f.VarP(flagValue{v}, name, short, usage)
}

// positive adds a flag that takes a whole number above 0.
func (f *flagSet) positive(n *int, name, short, usage string) {
	f.value(app.Count{N: n, Least: 1}, name, short, usage)
}

// nonNegative adds a flag that takes a whole number from 0.
func (f *flagSet) nonNegative(n *int, name, short, usage string) {
	f.value(app.Count{N: n}, name, short, usage)
}

// ref adds a flag that takes the number of an event, with or without its "#".
func (f *flagSet) ref(n *int, name, usage string) {
	f.value(app.Count{N: n, Least: 1, IsRef: true}, name, "", usage)
}

// list adds a repeatable flag that takes words with commas between them.
func (f *flagSet) list(words *[]string, name, usage string) {
	f.value(app.List{Words: words}, name, "", usage)
}

// oneOf adds a flag that takes one of a few words.
func (f *flagSet) oneOf(word *string, name, short, usage string, choices []string) {
	f.choices(app.Text{Text: word, Choices: choices}, name, short, usage, choices)
}

// someOf is list for a few words.
func (f *flagSet) someOf(words *[]string, name, usage string, choices []string) {
	f.choices(app.List{Words: words, Choices: choices}, name, "", usage, choices)
}

func (f *flagSet) choices(v app.Value, name, short, usage string, choices []string) {
	f.value(v, name, short, usage+": "+strings.Join(choices, ", "))
	_ = f.SetAnnotation(name, choicesKey, choices) // the flag exists
}

// toggle adds a boolean flag whose default is not the command line's to say.
func (f *flagSet) toggle(s *app.Switch, name, short, usage string) {
	f.VarPF(switchValue{s}, name, short, usage).NoOptDefVal = "true"
}

type switchValue struct{ position *app.Switch }

func (switchValue) Type() string { return "bool" }

func (s switchValue) Set(text string) error {
	on, err := strconv.ParseBool(text)
	*s.position = app.SwitchOf(on)
	return err
}

func (s switchValue) String() string {
	if *s.position == 0 {
		return ""
	}
	return strconv.FormatBool(*s.position == app.On)
}

// opposite adds a flag that undoes a boolean one.
func (f *flagSet) opposite(name, of, usage string) *pflag.Flag {
	flag := f.VarPF(oppositeValue{f.Lookup(of).Value}, name, "", usage)
	flag.NoOptDefVal = "true"
	return flag
}

type oppositeValue struct{ pflag.Value }

func (o oppositeValue) Set(text string) error {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return err
	}
	return o.Value.Set(strconv.FormatBool(!on))
}
