package vscode

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
)

// A node is a JSON value that can be changed. It stays text until an operation reaches into it.
type node struct {
	raw     string
	members map[string]*node // once an object is opened
	items   []*node
	isArray bool // once an array is opened
}

func (n *node) open() {
	switch value := gjson.Parse(n.raw); {
	case value.IsObject():
		n.raw, n.members = "", map[string]*node{}
		value.ForEach(func(key, member gjson.Result) bool {
			n.members[key.Str] = &node{raw: member.Raw}
			return true
		})
	case value.IsArray():
		n.raw, n.isArray, n.items = "", true, nodesOf(value)
	}
}

func nodesOf(list gjson.Result) (nodes []*node) {
	for _, item := range list.Array() {
		nodes = append(nodes, &node{raw: item.Raw})
	}
	return nodes
}

// member returns a member of an object, or nil. Like all that read a node, it accepts a nil one.
func (n *node) member(key string) *node {
	if n == nil {
		return nil
	}
	n.open()
	return n.members[key]
}

func (n *node) elements() []*node {
	if n == nil {
		return nil
	}
	n.open()
	return n.items
}

// child returns what a key or an index names, or nil.
func (n *node) child(key gjson.Result) *node {
	if items, i := n.elements(), key.Int(); key.Type == gjson.Number && 0 <= i && i < int64(len(items)) {
		return items[i]
	}
	return n.member(key.String())
}

// set replaces or adds a child, and reports whether n has such a place.
func (n *node) set(key gjson.Result, value *node) bool {
	switch items, i := n.elements(), key.Int(); {
	case n == nil:
		return false
	case n.members != nil:
		n.members[key.String()] = value
	case !n.isArray || key.Type != gjson.Number || i < 0 || i > int64(len(items)):
		return false
	case i == int64(len(items)):
		n.items = append(items, value)
	default:
		items[i] = value
	}
	return true
}

// get returns a member of an object as it now stands.
func (n *node) get(key string) gjson.Result { return n.member(key).value() }

func (n *node) value() gjson.Result {
	if n != nil && n.raw != "" {
		return gjson.Parse(n.raw)
	}
	return gjson.Parse(string(n.appendJSON(nil)))
}

func (n *node) appendJSON(text []byte) []byte {
	switch {
	case n == nil:
		return text
	case n.isArray:
		text = append(text, '[')
		for i, item := range n.items {
			if i > 0 {
				text = append(text, ',')
			}
			text = item.appendJSON(text)
		}
		return append(text, ']')
	case n.members != nil:
		text = append(text, '{')
		for i, key := range slices.Sorted(maps.Keys(n.members)) {
			if i > 0 {
				text = append(text, ',')
			}
			text = n.members[key].appendJSON(append(gjson.AppendJSONString(text, key), ':'))
		}
		return append(text, '}')
	}
	return append(text, cmp.Or(n.raw, "null")...)
}
