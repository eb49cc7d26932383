package claude

import (
	"bytes"
	"fmt"
	"slices"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/wire"
	"clew/thread"
)

// noteUsage keeps what a record says of the reply that it is part of. Each record repeats it, and the last
// has the full count. Consultations follow the reply, whose own counts leave them out.
func (r *recordScan) noteUsage(model, id, counts jsonl.Value) {
	notes, start := beginNote(r.out.Notes, noteKey{r.record.Span.Offset, usageBlock})
	w := wire.Writer(notes)
	w.Bytes(id.Bytes())
	w.Bytes(r.request().Bytes())
	iterations := writeCounts(&w, model, counts).Objects()
	for iterations.Next() {
		if iteration := iterations.Value(); string(iteration.Get("type").Bytes()) == "advisor_message" {
			writeCounts(&w, iteration.Get("model"), iteration)
		}
	}
	r.out.Notes = endNote(w, start)
}

var countFields = jsonl.KeysOf(
	"input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "iterations")

func writeCounts(w *wire.Writer, model, counts jsonl.Value) (iterations jsonl.Value) {
	v := counts.Pick(countFields)
	w.Bytes(model.Bytes())
	for i := range 4 {
		w.Int64(v.At(i).Int())
	}
	return v.At(4)
}

// A meter counts each request of a thread once. The API gives every reply an id of its own, and a
// request id. A gateway may give all replies one id and no request id, and then their places in the
// thread tell them apart.
type meter struct {
	replies  []thread.Usage
	advisors map[int][]thread.Usage // by the index of their reply
	byID     map[[2]uint64]int      // the latest reply with a message id and a request id
	model    string                 // the latest, which most replies share
	// The number of replies before the latest prompt, and before the latest record in the user's role.
	beforePrompt, beforeUser int
}

// grow makes room for the replies among that many more items.
func (m *meter) grow(items int) {
	const itemsPerReply = 4
	m.replies = slices.Grow(m.replies, items/itemsPerReply)
	if m.byID == nil {
		m.byID, m.advisors = make(map[[2]uint64]int, items/itemsPerReply), map[int][]thread.Usage{}
	}
}

// add takes the next record that is no copy, with the note on its usage if it has one.
func (m *meter) add(it *item, note []byte) {
	if it.kind == userRecord {
		m.beforeUser = len(m.replies)
	}
	if it.link == thread.Prompt {
		m.beforePrompt = len(m.replies)
	}
	if note == nil {
		return
	}
	r := wire.Read(note)
	message, request := r.Bytes(), r.Bytes()
	reply, id := m.readCounts(&r, it), [2]uint64{hash(message), hash(request)}
	index, seen := m.byID[id]
	if seen && len(message) > 0 && (len(request) > 0 || m.continues(index, &reply)) {
		reply.Key = m.replies[index].Key
		m.replies[index] = reply
		delete(m.advisors, index)
	} else {
		index, reply.Key = len(m.replies), keyOf(message, request, it.id)
		m.byID[id], m.replies = index, append(m.replies, reply)
	}
	for !r.AtEnd() {
		m.advisors[index] = append(m.advisors[index], m.readCounts(&r, it))
	}
}

func (m *meter) readCounts(r *wire.Reader, it *item) thread.Usage {
	if model := r.Bytes(); string(model) != m.model {
		m.model = string(model)
	}
	return thread.Usage{
		Model: m.model, Time: kit.FromMillis(it.unixMilli),
		Input: r.Int64(), Output: r.Int64(), CacheRead: r.Int64(), CacheWrite: r.Int64(),
	}
}

// continues reports whether a record without a request id is part of an earlier reply with its message
// id. The result of a reply's first call can be written before its second call.
func (m *meter) continues(index int, reply *thread.Usage) bool {
	earlier := &m.replies[index]
	sameInput := earlier.Input == reply.Input && earlier.CacheRead == reply.CacheRead &&
		earlier.CacheWrite == reply.CacheWrite
	return index >= m.beforeUser || index >= m.beforePrompt && sameInput
}

// keyOf returns what every copy of a reply shares. A fork keeps the uuid of its first record, and a
// side question replays it under a new request id.
func keyOf(message, request []byte, uuid uint64) string {
	switch {
	case len(request) > 0 && bytes.HasPrefix(message, []byte("msg_")):
		return string(message)
	case len(request) > 0:
		return string(message) + "/" + string(request)
	case uuid != 0:
		return fmt.Sprintf("%s/%x", message, uuid)
	}
	return ""
}

func (m *meter) usage() (all []thread.Usage) {
	if len(m.advisors) == 0 {
		return m.replies
	}
	for index, reply := range m.replies {
		all = append(all, reply)
		for i, advisor := range m.advisors[index] {
			if reply.Key != "" {
				advisor.Key = fmt.Sprint(reply.Key, "/advisor/", i)
			}
			all = append(all, advisor)
		}
	}
	return all
}
