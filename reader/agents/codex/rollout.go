package codex

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

const uuidLength = 36

// A rollout is one file of a thread.
type rollout struct {
	path     string
	threadID string
	id       string // the thread's id, except in the files that rewinds start
	size     int64
	modified time.Time
	stamp    reader.Stamp
	cached   atomic.Pointer[head]
}

// newRollout takes the ids from the file's name, and leaves them empty if it holds none.
func newRollout(path string, stamp reader.Stamp) *rollout {
	file := &rollout{path: path, size: stamp.Size, modified: time.Unix(0, stamp.Modified), stamp: stamp}
	stem, rewind, _ := strings.Cut(strings.TrimSuffix(jsonl.PlainBase(path), ".jsonl"), "_")
	id := stem[max(len(stem)-uuidLength, 0):]
	if strings.HasPrefix(stem, "rollout-") && isUUID(id) && (rewind == "" || isUUID(rewind)) {
		file.threadID, file.id = id, cmp.Or(rewind, id)
	}
	return file
}

// identify takes the ids from the file's content, and leaves them empty if it is no rollout.
func (r *rollout) identify(ctx context.Context) error {
	h, err := r.head(ctx)
	switch {
	case err != nil:
		return err
	case !h.recognised:
		r.threadID, r.id = "", ""
	case r.threadID == "" || h.id != "" && h.id != r.threadID:
		r.threadID = cmp.Or(h.id, strings.TrimSuffix(jsonl.PlainBase(r.path), ".jsonl"))
		r.id = r.threadID
		if h.base != nil && h.forkedFrom == "" {
			r.id += "_" + h.created.Format(time.RFC3339Nano) // a rewind's file that has lost its name
		}
	}
	return nil
}

func (r *rollout) packed() bool { return jsonl.PlainName(r.path) != r.path }

func (r *rollout) isRewind() bool { return r.id != r.threadID }

// byAge orders the files of one thread.
func byAge(a, b *rollout) int {
	switch {
	case a.isRewind() == b.isRewind():
		return strings.Compare(a.id, b.id)
	case a.isRewind():
		return 1
	}
	return -1
}

func isUUID(id string) bool {
	return len(id) == uuidLength && id[8] == '-' && id[13] == '-' && id[18] == '-' && id[23] == '-'
}

// sortsByTime reports whether id is a UUID of version 7.
func sortsByTime(id string) bool { return isUUID(id) && id[14] == '7' }

// A head is what the first record of a rollout says. Later ones of its kind are a parent's copies.
type head struct {
	recognised               bool // the file is a rollout, though its first record may be lost
	id, cwd, version, branch string
	created                  time.Time
	forkedFrom               string
	base                     *cut // where the history before this file ends

	subagent                  bool
	parent, role, description string
	ownStart                  int64 // the ordinal at which a subagent's copy of its parent ends
}

// A cut is a place in the file with the given rollout id: the first record that is left out.
type cut struct {
	rolloutID       string
	ordinal, offset int64
}

// head reads the file's head once.
func (r *rollout) head(ctx context.Context) (*head, error) {
	if h := r.cached.Load(); h != nil {
		return h, nil
	}
	h := &head{}
	_, err := jsonl.EachIn(ctx, r.path, jsonl.Options{SkipValues: bulk}, func(first *jsonl.Record) bool {
		h.read(first)
		return false
	})
	if err != nil {
		return nil, err
	}
	r.cached.Store(h)
	return h, nil
}

func (h *head) read(first *jsonl.Record) {
	e := openEnvelope(first)
	switch string(e.kind) {
	case "session_meta":
		h.readMeta(e.payload)
		h.recognised = h.id != ""
	case "response_item", "event_msg", "turn_context", "compacted":
		h.recognised, h.created = e.payload != first.Root() && e.payload.IsObject(), e.time()
	}
	// Ordinals carry on from the base, so they tell the cut even if the first line is lost.
	if start := e.ordinal - int64(first.Span.Line-1); h.id == "" && start > 0 && first.Span.Line > 1 {
		h.base = &cut{ordinal: start}
	}
}

func (h *head) readMeta(meta jsonl.Value) {
	h.id, h.cwd, h.version = meta.Get("id").String(), meta.Get("cwd").String(), meta.Get("cli_version").String()
	h.branch, h.created = meta.Get("git", "branch").String(), kit.ParseTime(meta.Get("timestamp").String())
	h.forkedFrom, h.ownStart = meta.Get("forked_from_id").String(), meta.Get("subagent_history_start_ordinal").Int()
	if base := meta.Get("history_base"); base.IsObject() {
		h.base = &cut{
			rolloutID: base.Get("thread_id").String(),
			ordinal:   base.Get("end_ordinal_exclusive").Int(), offset: base.Get("end_byte_offset").Int(),
		}
	}
	agent := meta.Get("source", "subagent")
	spawn := agent.Get("thread_spawn")
	h.subagent = agent.Exists()
	h.parent = cmp.Or(spawn.Get("parent_thread_id").String(), meta.Get("parent_thread_id").String())
	h.role = cmp.Or(agent.String(), spawn.Get("agent_role").String(), agent.Get("other").String())
	h.description = cmp.Or(spawn.Get("agent_path").String(), spawn.Get("agent_nickname").String())
}
