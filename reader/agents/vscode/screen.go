package vscode

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

// A screen rules out a search without rebuilding a chat. Beside the raw bytes it gives the prefilter
// what is assembled from pieces, which may split a word: all the parts of each reply as one text, and
// where results are searched, the trees that those are rendered as.
type screen struct {
	withResults bool
	replies     []*reply // of every request that was ever in the list
	standing    []*reply
	results     []byte
	path        []gjson.Result // of the latest operation, kept for its room
}

// A reply is the texts of its parts, one after another, with where each ends.
type reply struct {
	text []byte
	ends []int
}

func mayMatch(ctx context.Context, s *kit.Session, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	sc := &screen{withResults: !scope.DefaultFieldsOnly}
	read := sc.readDocument
	if isLog(s) {
		read = sc.readLog
	}
	ruledOut, err := read(ctx, s.Path, filter)
	if !ruledOut || err != nil {
		return true, err
	}
	mayHold := func(r *reply) bool { return filter.Index(r.text) >= 0 }
	return slices.ContainsFunc(sc.replies, mayHold) || filter.Index(sc.results) >= 0, nil
}

// readLog reports whether the raw bytes lack a match, and all operations could be followed.
func (sc *screen) readLog(ctx context.Context, path string, filter reader.Prefilter) (ruledOut bool, err error) {
	ruledOut = true
	report, err := jsonl.EachIn(ctx, path, jsonl.Options{Filter: filter}, func(r *jsonl.Record) bool {
		ruledOut = r.CannotMatch && sc.follow(r.Root())
		return ruledOut
	})
	return ruledOut && !report.Skipped(), err
}

var documentBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (sc *screen) readDocument(_ context.Context, path string, filter reader.Prefilter) (ruledOut bool, err error) {
	file, err := jsonl.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	buffer := documentBuffers.Get().(*bytes.Buffer)
	defer documentBuffers.Put(buffer)
	buffer.Reset()
	buffer.Grow(int(file.Size) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.NewSectionReader(file, 0, jsonl.MaxLine)); err != nil {
		return false, err
	}
	if filter.Index(buffer.Bytes()) >= 0 {
		return false, nil
	}
	root := kit.Borrow(jsonl.Parse(buffer.Bytes()))
	sc.addRequests(root.Get("requests"))
	return root.Exists(), nil
}

var (
	operationKeys = jsonl.KeysOf("kind", "k", "v", "i")
	partKeys      = jsonl.KeysOf("kind", "value")
)

// follow applies an operation, and reports false for one that the client is not known to write.
func (sc *screen) follow(op jsonl.Value) bool {
	members := op.Pick(operationKeys)
	kind, path, value, cut := members.At(0).Int(), sc.path[:0], kit.Borrow(members.At(2)), members.At(3)
	if members.At(1).Exists() {
		members.At(1).Peek().ForEach(func(_, key gjson.Result) bool {
			path = append(path, key)
			return true
		})
	}
	sc.path = path
	// kept returns how many of a list's n elements the operation leaves.
	kept := func(n int) int {
		if kind == opPush && cut.Exists() && cut.Int() >= 0 {
			return int(min(cut.Int(), int64(n)))
		} else if kind == opPush {
			return n
		}
		return 0
	}
	switch {
	case kind == opSnapshot:
		sc.standing = nil
		sc.addRequests(value.Get("requests"))
	case len(path) == 0 || path[0].Str != "requests":
	case len(path) == 1:
		sc.standing = sc.standing[:kept(len(sc.standing))]
		sc.addRequests(value)
	case len(path) == 2 || path[1].Int() < 0 || path[1].Int() >= int64(len(sc.standing)):
		return false
	case path[2].Str == "response":
		r := sc.standing[path[1].Int()]
		r.cut(kept(len(r.ends)))
		r.add(value)
		return len(path) == 3
	case path[2].Str == "result":
		sc.addResults(value)
		return len(path) == 3 || !sc.withResults
	}
	return true
}

func (sc *screen) addRequests(requests kit.Value) {
	for request := range requests.Elements() {
		r := &reply{}
		r.add(request.Get("response"))
		sc.replies, sc.standing = append(sc.replies, r), append(sc.standing, r)
		if sc.withResults {
			sc.addResults(request.Get("result"))
		}
	}
}

func (sc *screen) addResults(result kit.Value) {
	if !sc.withResults {
		return
	}
	for _, each := range result.Get("metadata", "toolCallResults").Fields() {
		for item := range each.Get("content").Objects() {
			sc.results = append(appendTree(sc.results, item.Get("value", "node"), 0), '\n')
		}
	}
}

func (r *reply) cut(parts int) {
	r.ends = r.ends[:parts]
	if parts == 0 {
		r.text = r.text[:0]
	} else {
		r.text = r.text[:r.ends[parts-1]]
	}
}

func (r *reply) add(parts kit.Value) {
	for part := range parts.Elements() {
		var kind, value kit.Value
		part.Pick(partKeys, &kind, &value)
		switch { // the usual two need no copy of their own
		case kind.Is("toolInvocationSerialized"):
		case !kind.Exists() && value.IsString():
			r.text = value.AppendStr(r.text)
		default:
			_, text := classify(part)
			r.text = append(r.text, text...)
		}
		r.ends = append(r.ends, len(r.text))
	}
}
