package claude

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"clew/reader/jsonl"
	"clew/reader/kit"
)

const (
	// tailWindow is always read. The client writes a session's titles again and again, to keep
	// them this near the end.
	tailWindow = 64 << 10
	// farthestLook bounds the search for what a session need not have, such as a title.
	farthestLook = 8 << 20
)

// facts is the latest that a stretch of a transcript says of its session.
type facts struct {
	customTitle, aiTitle string
	summaries            []titledLeaf
	relocated            string
	cwds                 []string // in order, without repeats in a row
	branch, version      string
	model, mode          string
	cost                 float64
	successor            string // named by a continued-in record that no message follows
	hasMessage           bool
	lastActivity         time.Time
}

// A titledLeaf is a title of version 1.0, which is for the session that holds a certain record.
type titledLeaf struct {
	leaf  uint64
	title string
}

// setText sets a field to a string value, if there is one. Most values repeat the last.
func setText(field *string, v jsonl.Value) {
	if text := v.Bytes(); len(text) > 0 && string(text) != *field {
		*field = string(text)
	}
}

func (f *facts) see(r *jsonl.Record) bool {
	var e envelope
	e.read(r)
	switch {
	case e.isMessage():
		f.seeMessage(r, &e)
	case e.kind == continuedRecord:
		setText(&f.successor, r.Get("continuedInSessionId"))
	case e.kind != sideRecord:
	case string(e.recordType) == "custom-title":
		setText(&f.customTitle, r.Get("customTitle"))
	case string(e.recordType) == "ai-title":
		setText(&f.aiTitle, r.Get("aiTitle"))
	case string(e.recordType) == "summary":
		f.summaries = append(f.summaries, titledLeaf{hash(r.Get("leafUuid").Bytes()), r.Get("summary").String()})
	case string(e.recordType) == "relocated":
		setText(&f.relocated, r.Get("relocatedCwd"))
	case string(e.recordType) == "permission-mode":
		setText(&f.mode, r.Get("permissionMode"))
	case string(e.recordType) == "cost-state":
		f.cost = r.Get("totalCostUSD").Peek().Float()
	}
	return true
}

var settingFields = jsonl.KeysOf("cwd", "gitBranch", "version", "permissionMode")

func (f *facts) seeMessage(r *jsonl.Record, e *envelope) {
	f.hasMessage, f.successor = true, ""
	f.lastActivity = kit.Later(f.lastActivity, timeOf(e.timestamp()))
	v := r.Root().Pick(settingFields)
	if cwd := v.At(0).Bytes(); len(cwd) > 0 && string(cwd) != f.cwd() {
		f.cwds = append(f.cwds, string(cwd))
	}
	setText(&f.branch, v.At(1))
	setText(&f.version, v.At(2))
	setText(&f.mode, v.At(3))
	if e.kind == assistantRecord && (!e.sidechain || r.Get("agentId").Exists()) {
		if model := e.message().Get("model"); !opensWith(model, syntheticModel) {
			setText(&f.model, model)
		}
	}
}

func (f *facts) cwd() string {
	if len(f.cwds) == 0 {
		return ""
	}
	return f.cwds[len(f.cwds)-1]
}

// fillFrom adds what only an earlier stretch says.
func (f *facts) fillFrom(earlier *facts) {
	f.customTitle, f.aiTitle = cmp.Or(f.customTitle, earlier.customTitle), cmp.Or(f.aiTitle, earlier.aiTitle)
	f.summaries = append(earlier.summaries, f.summaries...)
	f.relocated, f.cwds = cmp.Or(f.relocated, earlier.relocated), append(earlier.cwds, f.cwds...)
	f.branch, f.version = cmp.Or(f.branch, earlier.branch), cmp.Or(f.version, earlier.version)
	f.model, f.mode, f.cost = cmp.Or(f.model, earlier.model), cmp.Or(f.mode, earlier.mode), cmp.Or(f.cost, earlier.cost)
	if !f.hasMessage {
		f.successor, f.hasMessage = cmp.Or(f.successor, earlier.successor), earlier.hasMessage
	}
	f.lastActivity = kit.Later(f.lastActivity, earlier.lastActivity)
}

// readTail reads ever larger windows from the end of a file back to its last message, and up to
// farthestLook while lacking says so. It returns the offset that it came to. enough, unless 0, is an
// end of the file that is known to say all that the first window does.
func readTail(
	ctx context.Context, file *jsonl.File, enough int64, lacking func(*facts) bool,
) (tail facts, from int64, err error) {
	if file.Packed() {
		_, err = file.Each(ctx, jsonl.Options{}, tail.see)
		return tail, 0, err
	}
	from = file.Size
	window := int64(tailWindow)
	for from > 0 && (!tail.hasMessage || file.Size-from < farthestLook && lacking(&tail)) {
		earlier, err := factsBefore(ctx, file, from, cmp.Or(enough, window))
		if err != nil {
			return tail, from, err
		}
		enough = 0
		tail.fillFrom(&earlier)
		from = max(from-window, 0)
		window = min(4*window, farthestLook/2)
	}
	return tail, from, nil
}

// factsBefore reads the lines that start within a length before an offset.
func factsBefore(ctx context.Context, file *jsonl.File, end, length int64) (f facts, err error) {
	_, err = file.Each(ctx, jsonl.Options{From: max(end-length, 0), To: end}, f.see)
	return f, err
}

// shortestTail returns the length of a short end of a file that says all that its tailWindow does, or 0.
// The cache keeps it, since it cannot keep a title.
func shortestTail(ctx context.Context, path string) int64 {
	file, err := jsonl.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	if file.Packed() {
		return 0
	}
	all, err := factsBefore(ctx, file, file.Size, tailWindow)
	for length := int64(tailWindow / 32); length < tailWindow && err == nil; length *= 2 {
		var some facts
		some, err = factsBefore(ctx, file, file.Size, length)
		if err == nil && reflect.DeepEqual(some, all) {
			return length
		}
	}
	return 0
}
