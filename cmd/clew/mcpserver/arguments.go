package mcpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"clew/cmd/clew/app"
)

// arguments are those of one call, by name.
type arguments map[string]json.RawMessage

// take sets the parameters. Models are careless of types, so it takes whatever can mean only one
// thing: null or a zero for no argument, "40" and "#220" for a number, and a string for a list.
func (c *call) take(given arguments) error {
	var present []*parameter
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := bytes.TrimSpace(given[name])
		p := c.parameter(name)
		switch {
		case string(value) == "null":
			continue
		case p == nil:
			return c.unknownParameter(name)
		}
		present = append(present, p)
		if err := p.take(value); err != nil {
			return app.BadValue(p.name, textOf(value), err)
		}
	}
	for _, p := range c.parameters {
		if p.required && !slices.Contains(present, p) {
			return app.Usagef("--%s is required.", p.name)
		}
	}
	return nil
}

func (c *call) unknownParameter(name string) error {
	var names []string
	for _, p := range c.parameters {
		names = append(names, p.name)
	}
	return app.Usagef("Unknown parameter %q.%s Those of %s are %s.",
		name, app.DidYouMean(name, names), c.name, strings.Join(names, ", "))
}

func (p *parameter) take(value json.RawMessage) error {
	text := textOf(value)
	var elements []json.RawMessage
	if p.kind == "array" && json.Unmarshal([]byte(text), &elements) == nil {
		for _, element := range elements {
			if err := p.takeScalar(element); err != nil {
				return err
			}
		}
		return nil
	}
	return p.takeScalar(value)
}

func (p *parameter) takeScalar(value json.RawMessage) error {
	if value[0] == '[' || value[0] == '{' {
		return errors.New("must be of the type " + p.kind)
	}
	text := textOf(value)
	if number, err := strconv.ParseFloat(text, 64); err == nil && p.kind == "integer" {
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if text == "" || p.kind == "integer" && text == "0" {
		return nil
	}
	return p.set(text)
}

// textOf returns the content of a JSON string, "" for null, and any other value as it is written.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
