package mcpserver

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"clew/format"
)

// A parameter is a field of a tool's input.
type parameter struct {
	reflect.StructField
	name, flag string // flag is empty unless the command takes the field as one
	isArgument bool
}

func parameters(input reflect.Type) (all []parameter) {
	for _, field := range reflect.VisibleFields(input) {
		if field.Anonymous {
			continue
		}
		p := parameter{StructField: field, isArgument: field.Tag.Get("clew") == "argument"}
		if p.name, _, _ = strings.Cut(field.Tag.Get("json"), ","); field.Tag.Get("clew") == "" {
			p.flag = "--" + strings.ReplaceAll(p.name, "_", "-")
		}
		all = append(all, p)
	}
	return all
}

// commandLine returns the flags and the arguments that an input stands for. Each flag is joined to
// its value, so that no value can pass for a flag.
func commandLine(input reflect.Value) (flags, arguments []string) {
	for _, p := range parameters(input.Type()) {
		field := input.FieldByIndex(p.Index)
		values, isList := field.Interface().([]string)
		if !isList && !field.IsZero() {
			values = []string{fmt.Sprint(field.Interface())}
		}
		for _, value := range values {
			if p.isArgument {
				arguments = append(arguments, value)
			} else if p.flag != "" {
				flags = append(flags, p.flag+"="+value)
			}
		}
	}
	return flags, arguments
}

// spell words a command line that continues a result as a call of a tool, with the budget asked for.
// What the tool has no parameter for, the server supplies again itself.
func (s *server) spell(args []string, tokens int) string {
	t := s.toolWhere(func(t tool) bool { return t.command == args[1] })
	params, input := parameters(t.input), reflect.New(t.input).Elem()
	set := func(is func(parameter) bool, text string) {
		if i := slices.IndexFunc(params, is); i >= 0 {
			setField(input.FieldByIndex(params[i].Index), text)
		}
	}
	isArgument := func(p parameter) bool { return p.isArgument }
	for rest := args[2:]; len(rest) > 0; rest = rest[1:] {
		flag, takesValue := rest[0], len(rest) > 1 && !strings.HasPrefix(rest[1], "--")
		switch {
		case flag == "--" && len(rest) > 1:
			set(isArgument, rest[1])
			rest = rest[1:]
		case !strings.HasPrefix(flag, "--"):
			set(isArgument, flag)
		case takesValue:
			set(func(p parameter) bool { return p.flag == flag }, rest[1])
			rest = rest[1:]
		default:
			set(func(p parameter) bool { return p.flag == flag }, "true")
		}
	}
	input.FieldByName("Tokens").SetInt(int64(tokens))
	return t.name + " " + format.Compact(input.Interface())
}

func setField(field reflect.Value, text string) {
	switch value := field.Addr().Interface().(type) {
	case *string:
		*value = text
	case *[]string:
		*value = append(*value, text)
	default:
		_, _ = fmt.Sscan(text, value) // a number or a truth value that we printed ourselves
	}
}
