package claude

import (
	"fmt"
	"strings"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A replyUsage is what one record says of the reply that it is part of. Each record repeats it, and
// the last has the full count.
type replyUsage struct {
	thread.Usage
	message, request string
	advisors         []thread.Usage // consultations, which the reply's own counts leave out
}

func (s *scanner) noteUsage(r *recordScan, model jsonl.Value) {
	counts := r.message.Get("usage")
	if !counts.IsObject() {
		return
	}
	reply := replyUsage{
		Usage: readCounts(counts), message: r.message.Get("id").String(), request: r.record.Get("requestId").String(),
	}
	reply.Model, reply.Time = model.String(), kit.FromMillis(r.base.unixMilli)
	for iterations := counts.Get("iterations").Objects(); iterations.Next(); {
		if iteration := iterations.Value(); string(iteration.Get("type").Bytes()) == "advisor_message" {
			advisor := readCounts(iteration)
			advisor.Model, advisor.Time = iteration.Get("model").String(), reply.Time
			reply.advisors = append(reply.advisors, advisor)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.usage[r.record.Span.Offset] = reply
}

func readCounts(counts jsonl.Value) (usage thread.Usage) {
	for f := counts.Fields(); f.Next(); {
		switch string(f.Key) {
		case "input_tokens":
			usage.Input = f.Value().Int()
		case "output_tokens":
			usage.Output = f.Value().Int()
		case "cache_read_input_tokens":
			usage.CacheRead = f.Value().Int()
		case "cache_creation_input_tokens":
			usage.CacheWrite = f.Value().Int()
		}
	}
	return usage
}

// A meter counts each request of a thread once. The API gives every reply an id of its own, and a
// request id. A gateway may give all replies one id and no request id, and then their places in the
// thread tell them apart.
type meter struct {
	replies []replyUsage
	byID    map[[2]string]int // the latest reply with a message id and a request id
	// The number of replies before the latest prompt, and before the latest record in the user's role.
	beforePrompt, beforeUser int
}

// add takes the next record that is no copy.
func (m *meter) add(it *item, reply replyUsage, hasUsage bool) {
	if it.kind == userRecord {
		m.beforeUser = len(m.replies)
	}
	if it.link == thread.Prompt {
		m.beforePrompt = len(m.replies)
	}
	if !hasUsage {
		return
	}
	id := [2]string{reply.message, reply.request}
	if index, seen := m.byID[id]; seen && reply.message != "" && m.continues(index, &reply) {
		reply.Key = m.replies[index].Key
		m.replies[index] = reply
		return
	}
	reply.Key = keyOf(&reply, it.id)
	m.byID[id] = len(m.replies)
	m.replies = append(m.replies, reply)
}

// continues reports whether a record is part of an earlier reply with the same ids. The result of a
// reply's first call can be written before its second call.
func (m *meter) continues(index int, reply *replyUsage) bool {
	earlier := &m.replies[index]
	sameInput := earlier.Input == reply.Input && earlier.CacheRead == reply.CacheRead &&
		earlier.CacheWrite == reply.CacheWrite
	return reply.request != "" || index >= m.beforeUser || index >= m.beforePrompt && sameInput
}

// keyOf returns what every copy of a reply shares. A fork keeps the uuid of its first record, and a
// side question replays it under a new request id.
func keyOf(reply *replyUsage, uuid uint64) string {
	switch {
	case reply.request != "" && strings.HasPrefix(reply.message, "msg_"):
		return reply.message
	case reply.request != "":
		return reply.message + "/" + reply.request
	case uuid != 0:
		return fmt.Sprintf("%s/%x", reply.message, uuid)
	}
	return ""
}

func (m *meter) usage() (all []thread.Usage) {
	for _, reply := range m.replies {
		all = append(all, reply.Usage)
		for i, advisor := range reply.advisors {
			if reply.Key != "" {
				advisor.Key = fmt.Sprint(reply.Key, "/advisor/", i)
			}
			all = append(all, advisor)
		}
	}
	return all
}
