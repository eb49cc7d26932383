package mcpserver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"clew/cmd/clew/app"
	"clew/format"
)

// A call is a tool's parameters, bound to the fields of a request.
type call struct {
	*tool
	parameters []*parameter
	request    app.Request // a pointer
	budget     *app.Budget // the request's; nil if its output is paged by lines
	own        ownArguments
}

// ownArguments are those that the server applies, and not the request.
type ownArguments struct {
	tokens, skip, limit int
	sources             []string
}

// A parameter has the name of the command line's flag, with "_" for "-".
type parameter struct {
	name, description string
	kind              string // its type in JSON Schema
	choices           []string
	required          bool
	set               func(text string) error // a list takes each of its elements
	get               func() any              // nil if it is unset
}

func (c *call) add(p *parameter) *parameter {
	c.parameters = append(c.parameters, p)
	return p
}

// parameter returns the one with a name, or nil.
func (c *call) parameter(name string) *parameter {
	name = strings.ReplaceAll(name, "-", "_")
	if at := slices.IndexFunc(c.parameters, func(p *parameter) bool { return p.name == name }); at >= 0 {
		return c.parameters[at]
	}
	return nil
}

func unlessZero[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// value adds a string that reads and spells itself.
func (c *call) value(v app.Value, name, description string) *parameter {
	get := func() any { return unlessZero(v.String()) }
	return c.add(&parameter{name: name, description: description, kind: "string", set: v.Set, get: get})
}

func (c *call) text(text *string, name, description string, choices ...string) *parameter {
	p := c.value(app.Text{Text: text, Choices: choices}, name, description)
	p.choices = choices
	return p
}

// phrase adds a string that becomes the one word of a request.
func (c *call) phrase(words *[]string, name, description string) *parameter {
	p := c.list(words, name, description)
	p.kind = "string"
	p.set = appendTo(words)
	p.get = func() any { return unlessZero(strings.Join(*words, " ")) }
	return p
}

func appendTo(words *[]string) func(string) error {
	return func(word string) error {
		*words = append(*words, word)
		return nil
	}
}

func (c *call) list(words *[]string, name, description string, choices ...string) *parameter {
	get := func() any {
		if len(*words) == 0 {
			return nil
		}
		return *words
	}
	set := app.List{Words: words, Choices: choices}.Set
	return c.add(&parameter{name: name, description: description, kind: "array", choices: choices, set: set, get: get})
}

// count adds a whole number above 0, which may be a ref.
func (c *call) count(n *int, name, description string) *parameter {
	p := c.integer(n, name, description)
	p.set = app.Count{N: n, Least: 1, IsRef: true}.Set
	return p
}

// integer adds any whole number.
func (c *call) integer(n *int, name, description string) *parameter {
	set := func(text string) (err error) {
		*n, err = strconv.Atoi(text)
		return err
	}
	get := func() any { return unlessZero(*n) }
	return c.add(&parameter{name: name, description: description, kind: "integer", set: set, get: get})
}

func (c *call) boolean(on *bool, name, description string) *parameter {
	set := func(text string) (err error) {
		*on, err = strconv.ParseBool(text)
		return err
	}
	get := func() any { return unlessZero(*on) }
	return c.add(&parameter{name: name, description: description, kind: "boolean", set: set, get: get})
}

// toggle is boolean for a switch.
func (c *call) toggle(s *app.Switch, name, description string) {
	p := c.boolean(new(bool), name, description)
	p.set = func(text string) error {
		on, err := strconv.ParseBool(text)
		*s = app.SwitchOf(on)
		return err
	}
	p.get = func() any { return unlessZero(*s == app.On) }
}

// schema returns the JSON Schema of the arguments.
func (c *call) schema() *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: nothing}
	for _, p := range c.parameters {
		property := &jsonschema.Schema{Type: p.kind, Description: p.description}
		if p.kind == "array" {
			property.Type, property.Types, property.Items = "", []string{"null", "array"}, &jsonschema.Schema{Type: "string"}
		}
		schema.Properties[p.name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, p.name)
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return schema
}

// take sets the parameters from a call's arguments. A zero is the same as no argument.
func (c *call) take(arguments map[string]any) error {
	for _, p := range c.parameters {
		values, isList := arguments[p.name].([]any)
		if !isList {
			values = []any{arguments[p.name]}
		}
		for _, value := range values {
			if !isList && slices.Contains([]any{nil, "", 0.0, false}, value) {
				continue
			}
			text := fmt.Sprint(value)
			if number, isNumber := value.(float64); isNumber {
				text = strconv.FormatFloat(number, 'f', -1, 64)
			}
			if err := p.set(text); err != nil {
				return app.BadValue(p.name, text, err)
			}
		}
	}
	return nil
}

// String returns the call as results spell it: the tool's name, a space and the arguments.
func (c *call) String() string {
	var members []string
	for _, p := range c.parameters {
		switch value := p.get(); value {
		case nil:
		case app.AnyRef:
			members = append(members, format.Compact(p.name)+":N")
		default:
			members = append(members, format.Compact(p.name)+":"+format.Compact(value))
		}
	}
	return c.name + " {" + strings.Join(members, ",") + "}"
}
