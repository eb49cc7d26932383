package vscode

import (
	"context"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A chat is a session object, with the requests that its log has since removed.
type chat struct {
	root     *node
	requests []*request // in order of first appearance
	warnings []thread.Warning
	unknown  []string // the kinds of operation
}

type request struct {
	*node
	line    int // where it first appears in a log
	removed bool
}

// undone reports whether the person took the request back.
func (r *request) undone() bool {
	mark := r.get("shouldBeRemovedOnSend")
	wholly := mark.Bool() || mark.IsObject() && mark.Get("afterUndoStop").Type == gjson.Null
	return r.removed || wholly || r.get("isHidden").Bool()
}

func load(ctx context.Context, s *kit.Session) (*chat, error) {
	if isLog(s) {
		return replay(ctx, s.Path)
	}
	return readDocument(s.Path)
}

func readChat(ctx context.Context, s *kit.Session, add func(string, thread.Origin) bool) ([]thread.Warning, error) {
	c, err := load(ctx, s)
	if err != nil {
		return nil, err
	}
	c.give(add)
	return c.warnings, nil
}

// give turns the chat into records, each of one member: "chat" with the facts of the session, then a
// "request" or an "undone" for each request, and an "unknown" for each operation of an unknown kind.
func (c *chat) give(add func(string, thread.Origin) bool) {
	record := func(key string, value *node, line int) {
		add(string(append(value.appendJSON([]byte(`{"`+key+`":`)), '}')), thread.Origin{Line: line})
	}
	facts := &node{members: map[string]*node{}}
	for _, key := range []string{"customTitle", "computedTitle", "creationDate", "lastMessageDate", "inputState"} {
		if member := c.root.member(key); member != nil && jsonl.Valid(member.value().Raw) {
			facts.members[key] = member
		}
	}
	record("chat", facts, 0)
	for _, r := range c.requests {
		if r.undone() {
			record("undone", r.node, r.line)
		} else {
			record("request", r.node, r.line)
		}
	}
	for _, kind := range c.unknown {
		record("unknown", &node{raw: string(gjson.AppendJSONString(nil, kind))}, 0)
	}
}

func readDocument(path string) (*chat, error) {
	document, warnings, err := jsonl.ReadDocument(path)
	c := &chat{root: &node{raw: document.Raw}, warnings: warnings}
	for _, n := range c.root.member("requests").elements() {
		if warnings != nil && !jsonl.Valid(n.raw) {
			n = wholeMembers(n)
		}
		c.requests = append(c.requests, &request{node: n})
	}
	return c, err
}

// wholeMembers returns what precedes the damage in a request: as a rule its prompt.
func wholeMembers(n *node) *node {
	n.open()
	for key, member := range n.members {
		if !jsonl.Valid(member.raw) {
			delete(n.members, key)
		}
	}
	return n
}
