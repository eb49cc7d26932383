package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"clew/cmd/clew/app"
	"clew/format"
)

// A flagSet is one command's flags and arguments, bound to the fields of its request. In a usage
// text, a word in backquotes names the flag's value.
type flagSet struct {
	*pflag.FlagSet
	common commonFlags

	arguments []app.Value
	rest      *[]string // if not nil, takes any further arguments

	request app.Request // a pointer; nil if the command has none
	action  action

	// cursor names the flags that say where a result starts, which a continuation always spells anew.
	cursor []string
	// cursorFirst puts what is spelled anew before the flags that are repeated.
	cursorFirst bool
	given       []givenFlag
}

// An action runs a command whose flags have been parsed.
type action func(ctx context.Context, c *invocation) error

type givenFlag struct{ name, value string }

// commonFlags are those that belong to no request.
type commonFlags struct {
	app.Options
	format format.Format
	color  string
	help   bool
}

// choicesKey is the annotation that lists the values which a flag takes.
const choicesKey = "choices"

// flagSet returns the command's flags, bound to a new request.
func (c command) flagSet() *flagSet {
	f := &flagSet{FlagSet: pflag.NewFlagSet(c.name, pflag.ContinueOnError)}
	f.SortFlags = false
	f.SetOutput(io.Discard)
	f.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "caseSensitive", "case-sensitive", 1))
	})
	f.request = c.define(f)
	if f.action == nil {
		f.action = func(ctx context.Context, c *invocation) error { return c.app.Do(ctx, f.request) }
	}
	switch c.secrets {
	case redactFlag:
		f.toggle(&f.common.Redact, "redact", "", "mask keys, tokens and passwords")
	case revealFlag:
		f.BoolVar(&f.common.Reveal, "reveal", false, "do not mask keys, tokens and passwords")
	}
	formats := c.formatNames()
	f.common.format = format.Format(formats[0])
	f.oneOf((*string)(&f.common.format), "format", "f", "output `FORMAT`", formats)
	if _, skip := f.request.(app.Uncached); !skip && !c.storeless {
		f.toggle(&f.common.Cache, "cache", "", "use the cache, which changes only the time taken (CLEW_CACHE=1; --no-cache)")
	}
	if !c.storeless {
		f.list(&f.common.Sources, "source", "only these agents' sessions (`NAME`s, with commas or repeated)")
		f.StringArrayVar(&f.common.Roots, "root", nil,
			"read this store or copied home (`DIR`) in place of the default ones; repeatable")
		f.StringVar(&f.common.Config, "config", "", "the settings `FILE`, in place of $CLEW_CONFIG or the default")
	}
	f.BoolVarP(&f.common.help, "help", "h", false, "show this help")
	f.addNegations()
	return f
}

// addNegations gives every boolean a hidden --no- form.
func (f *flagSet) addNegations() {
	var booleans []*pflag.Flag
	f.VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "bool" && f.Lookup("no-"+flag.Name) == nil && !strings.HasPrefix(flag.Name, "no-") {
			booleans = append(booleans, flag)
		}
	})
	for _, flag := range booleans {
		f.opposite("no-"+flag.Name, flag.Name, "").Hidden = true
	}
}

func (f *flagSet) parse(args []string) error {
	if f.Lookup("tokens") != nil {
		args = withBudgetNumber(args)
	}
	err := f.ParseAll(args, func(flag *pflag.Flag, value string) error {
		f.given = append(f.given, givenFlag{flag.Name, value})
		return f.Set(flag.Name, value)
	})
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := unknown.GetSpecifiedName()
		if unknown.GetSpecifiedShortnames() != "" {
			return app.Usagef("Unknown option: -%s. Put -- before an argument that begins with a dash.", name)
		}
		return app.Usagef("Unknown option: --%s.%s", name, app.DidYouMean("--"+name, f.names()))
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return app.Usagef("Option --%s requires a value.", bare.GetFlag().Name)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		complaint := invalid.Unwrap()
		if invalid.GetFlag().Value.Type() == "bool" {
			complaint = errors.New("takes no value")
		}
		return app.BadValue(invalid.GetFlag().Name, invalid.GetValue(), complaint)
	}
	if err != nil {
		return app.Usagef("%v.", err)
	}
	return nil
}

// takeArguments gives the request the positional arguments that parse has left.
func (f *flagSet) takeArguments() error {
	for i, arg := range f.Args() {
		switch {
		case i < len(f.arguments):
			_ = f.arguments[i].Set(arg) // an argument takes any text
		case f.rest != nil:
			*f.rest = append(*f.rest, arg)
		default:
			return app.Usagef("Too many positional arguments: %q. Quote a phrase to make it one.", arg)
		}
	}
	return nil
}

func (f *flagSet) names() (names []string) {
	f.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, "--"+flag.Name)
		}
	})
	return names
}
