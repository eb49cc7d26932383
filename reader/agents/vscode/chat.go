package vscode

import (
	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

// A chat is a session object, with the requests that its log has since removed.
type chat struct {
	root     *node
	requests []*request // in order of first appearance
	size     int64
	warnings []thread.Warning
	unknown  thread.Counts
}

type request struct {
	*node
	line    int // where it first appears in a log
	removed bool
}

// undone reports whether the person took the request back.
func (r *request) undone() bool {
	mark := r.get("shouldBeRemovedOnSend")
	return r.removed || r.get("isHidden").Bool() || mark.Bool() || mark.IsObject() && mark.Get("afterUndoStop").Type == gjson.Null
}

func readDocument(file *jsonl.File) (*chat, error) {
	document, warnings, err := jsonl.ReadDocument(file.Path)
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
