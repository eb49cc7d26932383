package vscode

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

// The kinds of operation in a log.
const (
	opSnapshot = iota
	opSet
	opPush
	opDelete
)

// deepestPath is far beyond any path that the client writes, and bounds the work of one operation.
const deepestPath = 32

type replayer struct {
	chat
	byKey   map[string]*request
	line    int
	lost    int // lines that could not be read, less those accounted for
	skipped int // operations on a request that found no place
}

func newReplayer() *replayer {
	return &replayer{chat: chat{root: &node{raw: "{}"}}, byKey: map[string]*request{}}
}

// markRemoved notes which requests the operations so far have taken out of the list.
func (r *replayer) markRemoved() {
	standing := map[*node]bool{}
	for _, n := range r.root.member("requests").elements() {
		standing[n] = true
	}
	for _, request := range r.requests {
		request.removed = !standing[request.node]
	}
}

func replay(ctx context.Context, path string) (*chat, error) {
	r := newReplayer()
	report, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(record *jsonl.Record) bool {
		r.lost += max(int(record.Span.Line)-r.line-1, 0)
		r.line = int(record.Span.Line)
		r.apply(record.JSON())
		return true
	})
	r.markRemoved()
	r.warnings = report.Warnings(path)
	if r.skipped > 0 {
		message := "skipped " + thread.Plural(r.skipped, "change") + " to a request that is not in the file"
		r.warnings = append(r.warnings, thread.Warning{Code: thread.WarnGap, Path: path, Message: message})
	}
	return &r.chat, err
}

func (r *replayer) apply(op gjson.Result) {
	kind, path := op.Get("kind"), op.Get("k").Array()
	if kind.Type != gjson.Number || kind.Int() < opSnapshot || kind.Int() > opDelete {
		r.unknown = append(r.unknown, "kind "+kind.String())
		return
	}
	if kind.Int() == opSnapshot {
		r.root = &node{raw: op.Get("v").Raw}
		r.register(r.root.member("requests").elements())
		return
	}
	inRequests := len(path) > 0 && path[0].Str == "requests"
	if inRequests {
		r.standIn(path)
	}
	added, ok := r.change(kind.Int(), path, op)
	switch {
	case !inRequests:
	case !ok:
		r.skipped++
	case len(path) == 1 && kind.Int() == opSet:
		r.register(r.root.member("requests").elements())
	case len(path) == 1 || len(path) == 2 && kind.Int() == opSet:
		r.register(added)
	}
}

// change applies an operation and returns the nodes that it added, or false if its path leads nowhere.
func (r *replayer) change(kind int64, path []gjson.Result, op gjson.Result) (added []*node, ok bool) {
	if len(path) == 0 || len(path) > deepestPath {
		return nil, false
	}
	parent, key, value := r.root, path[len(path)-1], op.Get("v")
	for _, step := range path[:len(path)-1] {
		parent = parent.child(step)
	}
	switch {
	case kind == opPush:
		list := parent.child(key)
		if list.elements() == nil {
			list = &node{isArray: true}
			if !parent.set(key, list) {
				return nil, false
			}
		}
		if cut := op.Get("i"); cut.Type == gjson.Number && cut.Int() >= 0 && cut.Int() < int64(len(list.items)) {
			list.items = slices.Delete(list.items, int(cut.Int()), len(list.items))
		}
		added = nodesOf(value)
		list.items = append(list.items, added...)
		return added, true
	case kind == opSet && value.Exists():
		added = []*node{{raw: value.Raw}}
		return added, parent.set(key, added[0])
	}
	return nil, parent.set(key, &node{raw: "null"})
}

// standIn adds an empty request where the line that added one was lost. Without it every later
// operation would reach the wrong request, or none.
func (r *replayer) standIn(path []gjson.Result) {
	if len(path) < 3 || r.lost == 0 {
		return
	}
	if r.root.member("requests") == nil {
		r.root.set(gjson.Parse(`"requests"`), &node{isArray: true})
	}
	list := r.root.member("requests")
	for r.lost > 0 && int64(len(list.elements())) <= path[1].Int() && list != nil && list.isArray {
		r.lost--
		list.items = append(list.items, &node{raw: "{}"})
		r.register(list.items[len(list.items)-1:])
	}
}

// register notes requests that have entered the list. One that comes back keeps its place.
func (r *replayer) register(nodes []*node) {
	together := map[string]bool{} // requests of one list differ, even if they have one key
	for _, n := range nodes {
		key := cmp.Or(n.get("requestId").Str, n.get("timestamp").Raw)
		if known := r.byKey[key]; known != nil && key != "" && !together[key] {
			known.node = n
		} else {
			r.byKey[key] = &request{node: n, line: r.line}
			r.requests = append(r.requests, r.byKey[key])
		}
		together[key] = true
	}
}
