package vscode

import (
	"bytes"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// readEnds gives a listing a large chat as its first requests and its last one. Keys are looked for in
// raw bytes, which is safe since a quote inside a string is escaped.
func readEnds(s *kit.Session, add func(string, thread.Origin) bool) bool {
	var c *chat
	readHead := func(window []byte) bool {
		c = replayHead(window, isLog(s))
		hasPrompt := slices.ContainsFunc(c.requests, func(r *request) bool { return !r.undone() && r.hasPrompt() })
		// The client names a chat during its first request.
		awaitsTitle := isLog(s) && c.root.member(titleKey) == nil && len(c.requests) < 2 && len(window) < 256<<10
		return hasPrompt && !awaitsTitle
	}
	readTail := func(window []byte) bool { return c.addTail(window) }
	if !kit.EachWindow(s.Path, false, readHead) || !kit.EachWindow(s.Path, true, readTail) {
		return false
	}
	first, last := c.requests[0].get("timestamp").Int(), c.requests[len(c.requests)-1].get("timestamp").Int()
	if isLog(s) && last-first > time.Hour.Milliseconds() {
		c.findRenaming(s.Path)
	}
	c.give(add)
	return true
}

const titleKey = "customTitle"

func (r *request) hasPrompt() bool {
	message := r.get("message")
	return message.Str != "" || message.Get("text").Str != ""
}

// replayHead reads the start of a file, in which the last line is cut.
func replayHead(window []byte, isLog bool) *chat {
	window = bytes.TrimPrefix(window, []byte("\ufeff"))
	closed := func(text []byte) string {
		value, _ := jsonl.ParseCut(text)
		return string(value.Written())
	}
	r := newReplayer()
	if isLog {
		for line := range bytes.Lines(window) {
			if op := gjson.Parse(closed(line)); op.Get("v").Exists() || bytes.HasSuffix(line, []byte("\n")) {
				r.apply(op)
			}
		}
	} else {
		r.apply(gjson.Parse(`{"kind":0,"v":` + closed(window) + "}"))
	}
	r.markRemoved()
	r.unknown = nil
	return &r.chat
}

// addTail adds the last request and the facts after it, and reports whether the window holds that request.
func (c *chat) addTail(window []byte) bool {
	start := lastRequest(window)
	if start < 0 {
		return false
	}
	value, _ := jsonl.ParseCut(window[start:])
	last := &node{members: map[string]*node{}}
	for _, key := range []string{"timestamp", "modelId", "modeInfo"} {
		last.members[key] = &node{raw: value.Get(key).Peek().Raw}
	}
	last.members["modelState"] = &node{raw: lastValue(window[start:], "modelState").Raw}
	if model := lastValue(window[start:], "resolvedModel"); model.Type == gjson.String {
		last.members["result"] = &node{raw: `{"metadata":{"resolvedModel":` + model.Raw + "}}"}
	}
	c.requests = append(c.requests, &request{node: last})
	c.takeTitle(window, titleKey)
	c.takeTitle(window, "computedTitle")
	return true
}

func (c *chat) takeTitle(text []byte, key string) {
	if title := lastValue(text, key); title.Type == gjson.String {
		c.root.set(gjson.Result{Type: gjson.String, Str: key}, &node{raw: title.Raw})
	}
}

// lastRequest returns where the last object begins that opens with a request's id and has a message, or -1.
func lastRequest(window []byte) int {
	for end := len(window); ; {
		end = bytes.LastIndex(window[:end], []byte(`"requestId"`))
		if end < 0 {
			return -1
		}
		start := len(bytes.TrimRight(window[:end], " \t\r\n")) - 1
		if start >= 0 && window[start] == '{' && jsonl.Parse(window[start:]).Get("message").Exists() {
			return start
		}
	}
}

// lastValue returns the last whole value that a member has, or that an operation sets, under a key.
func lastValue(text []byte, key string) gjson.Result {
	quoted := []byte(`"` + key + `"`)
	at := bytes.LastIndex(text, quoted)
	if at < 0 {
		return gjson.Result{}
	}
	rest := text[at+len(quoted):]
	rest = bytes.TrimPrefix(bytes.TrimLeft(rest[:min(len(rest), longestFact)], "], "), []byte(`"v"`))
	value := gjson.ParseBytes(bytes.TrimLeft(rest, ": "))
	if value.IsObject() {
		value = jsonl.Parse([]byte(value.Raw)).Peek() // gjson leaves on it what follows
	}
	if !jsonl.Valid(value.Raw) {
		return gjson.Result{}
	}
	return value
}

// longestFact bounds a title, or another value that lastValue returns.
const longestFact = 4 << 10

// findRenaming takes the last title that an operation sets anywhere in a log. It scans raw bytes.
func (c *chat) findRenaming(path string) {
	file, err := jsonl.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	const stride = 128 << 10
	chunk := make([]byte, stride+longestFact)
	for offset := int64(0); offset < file.Size; offset += stride {
		n, _ := file.ReadAt(chunk, offset) // the last read is short
		if bytes.Contains(chunk[:n], []byte(`Title"]`)) {
			c.takeTitle(chunk[:n], titleKey)
		}
	}
}
