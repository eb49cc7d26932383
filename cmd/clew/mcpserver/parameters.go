package mcpserver

import (
	"errors"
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
	isMarkdown bool // the result is declared to be Markdown, so recorded text must not become markup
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

// parameter returns the one with a name, or nil. The name's words may be joined in any way.
func (c *call) parameter(name string) *parameter {
	letters := func(name string) string { return strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", "") }
	for _, p := range c.parameters {
		if strings.EqualFold(letters(p.name), letters(name)) {
			return p
		}
	}
	return nil
}

// complaint replaces an error of package strconv by one that a model can act on.
func complaint(err error, text string) error {
	if err != nil {
		return errors.New(text)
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
	set := func(text string) error {
		*words = []string{text}
		return nil
	}
	get := func() any { return unlessZero(strings.Join(*words, " ")) }
	return c.add(&parameter{name: name, description: description, kind: "string", set: set, get: get})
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
		return complaint(err, "must be an integer")
	}
	get := func() any { return unlessZero(*n) }
	return c.add(&parameter{name: name, description: description, kind: "integer", set: set, get: get})
}

func (c *call) boolean(on *bool, name, description string) *parameter {
	set := func(text string) (err error) {
		*on, err = strconv.ParseBool(text)
		return complaint(err, "must be true or false")
	}
	get := func() any { return unlessZero(*on) }
	return c.add(&parameter{name: name, description: description, kind: "boolean", set: set, get: get})
}

// toggle is boolean for a switch.
func (c *call) toggle(s *app.Switch, name, description string) {
	var on bool
	p := c.boolean(&on, name, description)
	parse := p.set
	p.set = func(text string) error {
		err := parse(text)
		*s = app.SwitchOf(on)
		return err
	}
	p.get = func() any { return unlessZero(*s == app.On) }
}

// schema returns the JSON Schema of the arguments, in the part of it that every model's API takes:
// one type for each, and no additionalProperties. take accepts more.
func (c *call) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range c.parameters {
		property := &jsonschema.Schema{Type: p.kind, Description: p.description}
		element := property
		if p.kind == "array" {
			element = &jsonschema.Schema{Type: "string"}
			property.Items = element
		}
		for _, choice := range p.choices {
			element.Enum = append(element.Enum, choice)
		}
		schema.Properties[p.name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, p.name)
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return schema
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
