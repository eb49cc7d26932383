package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sahilm/fuzzy"
	"github.com/spf13/pflag"

	"clew/format"
)

// A flagSet is one command's flags. In a usage text, a word in backquotes names the flag's value.
type flagSet struct {
	*pflag.FlagSet
	common commonFlags
	// given is the values that each flag was given, for printing a command that continues this one.
	given []givenFlag
}

type givenFlag struct{ name, value string }

// commonFlags are those that every command has.
type commonFlags struct {
	format         format.Format
	roots, sources []string
	config         string
	help           bool
	redact, reveal bool
	deleted        bool
}

// choicesKey is the annotation that lists the values which a flag takes.
const choicesKey = "choices"

// flagSet returns the command's flags, and the action that reads them.
func (c command) flagSet() (*flagSet, action) {
	f := &flagSet{FlagSet: pflag.NewFlagSet(c.name, pflag.ContinueOnError)}
	f.SortFlags = false
	f.SetOutput(io.Discard)
	f.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "caseSensitive", "case-sensitive", 1))
	})
	act := c.define(f)
	c.secrets.define(f)
	formats := c.formats
	if formats == nil {
		formats = []format.Format{format.Text, format.JSON, format.NDJSON}
	}
	f.common.format = formats[0]
	choice(f, &f.common.format, "format", "f", "output `FORMAT`", formats...)
	if !c.storeless {
		f.StringSliceVar(&f.common.sources, "source", nil, "only these agents' sessions (`NAME`s, with commas or repeated)")
		f.StringArrayVar(&f.common.roots, "root", nil, "read this store or copied home (`DIR`) in place of the default ones; repeatable")
		f.StringVar(&f.common.config, "config", "", "the settings `FILE`, in place of $CLEW_CONFIG or the default")
	}
	f.BoolVarP(&f.common.help, "help", "h", false, "show this help")
	f.addNegations()
	return f, act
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
		f.BoolFunc("no-"+flag.Name, "", func(string) error { return flag.Value.Set("false") })
		f.Lookup("no-" + flag.Name).Hidden = true
	}
}

// parsed adds a flag whose value parse takes in. Its error completes the sentence "--NAME ...".
func (f *flagSet) parsed(name, short, usage string, parse func(string) error) {
	f.FuncP(name, short, usage, parse)
}

// positive adds a flag that takes a whole number above 0.
func (f *flagSet) positive(n *int, name, short, usage string) {
	f.parsed(name, short, usage, func(text string) error { return parseCount(n, text, 1, "must be a positive integer") })
}

// nonNegative adds a flag that takes a whole number from 0.
func (f *flagSet) nonNegative(n *int, name, short, usage string) {
	f.parsed(name, short, usage, func(text string) error { return parseCount(n, text, 0, "must be a non-negative integer") })
}

// ref adds a flag that takes the number of an event, with or without its "#".
func (f *flagSet) ref(n *int, name, usage string) {
	f.parsed(name, "", usage, func(text string) error {
		return parseCount(n, strings.TrimPrefix(text, "#"), 1, "must be a positive integer")
	})
}

func parseCount(n *int, text string, least uint64, complaint string) error {
	value, err := strconv.ParseUint(text, 10, 28)
	if err != nil && !errors.Is(err, strconv.ErrRange) || value < least {
		return errors.New(complaint)
	}
	*n = int(value)
	return nil
}

// choice adds a flag that takes one of a few words.
func choice[T ~string](f *flagSet, value *T, name, short, usage string, choices ...T) {
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i] = string(c)
	}
	f.oneOf(name, short, usage, words, func(word string) { *value = T(word) })
}

// oneOf adds a flag that takes one of a few words, and passes it to set.
func (f *flagSet) oneOf(name, short, usage string, words []string, set func(string)) {
	f.wordFlag(name, short, usage, words, func(text string) []string { return []string{text} }, set)
}

// someOf adds a repeatable flag that takes a list of a few words, and passes each to add.
func (f *flagSet) someOf(name, short, usage string, words []string, add func(string)) {
	f.wordFlag(name, short, usage, words, func(text string) []string { return strings.Split(text, ",") }, add)
}

func (f *flagSet) wordFlag(name, short, usage string, words []string, split func(string) []string, take func(string)) {
	list := strings.Join(words, ", ")
	f.parsed(name, short, usage+": "+list, func(text string) error {
		for _, word := range split(text) {
			if !slices.Contains(words, word) {
				return fmt.Errorf("must be one of %s", list)
			}
			take(word)
		}
		return nil
	})
	_ = f.SetAnnotation(name, choicesKey, words) // the flag exists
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
			return usagef("Unknown option: -%s. Put -- before an argument that begins with a dash.", name)
		}
		return usagef("Unknown option: --%s.%s", name, didYouMean("--"+name, f.names()))
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usagef("Option --%s requires a value.", bare.GetFlag().Name)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		complaint := invalid.Unwrap().Error()
		if invalid.GetFlag().Value.Type() == "bool" {
			complaint = "takes no value"
		}
		return usagef("--%s %s. It was given %q.", invalid.GetFlag().Name, complaint, invalid.GetValue())
	}
	if err != nil {
		return usagef("%v.", err)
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

// exclusive fails if both flags were given.
func (f *flagSet) exclusive(one, other string) error {
	if f.Changed(one) && f.Changed(other) {
		return usagef("--%s and --%s are mutually exclusive.", one, other)
	}
	return nil
}

// repeat returns the flags as they were given, but for the named ones.
func (f *flagSet) repeat(without ...string) (args []string) {
	for _, flag := range f.given {
		switch implied := f.Lookup(flag.name).NoOptDefVal; {
		case slices.Contains(without, flag.name):
		case implied == "":
			args = append(args, "--"+flag.name, flag.value)
		case flag.value == implied:
			args = append(args, "--"+flag.name)
		default:
			args = append(args, "--"+flag.name+"="+flag.value)
		}
	}
	return args
}

// didYouMean returns a sentence that names the word nearest to a mistyped one, or "".
func didYouMean(typed string, words []string) string {
	// Dropping each letter in turn forgives one that is wrong, doubled or swapped.
	for skip := len(typed); skip >= 0 && len(typed) > 2 && len(typed) < 40; skip-- {
		pattern := typed[:skip] + typed[min(skip+1, len(typed)):]
		for _, match := range fuzzy.Find(pattern, words) {
			// What is left of a short word occurs in too many long ones.
			if pattern == typed || len(match.Str) <= len(typed)+1 || len(strings.TrimLeft(pattern, "-")) >= 4 {
				return fmt.Sprintf(" Did you mean %s?", match.Str)
			}
		}
	}
	return ""
}
