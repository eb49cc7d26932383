package gemini

import (
	"slices"

	"clew/reader/kit"
	"clew/thread"
)

// A record is a mark, with the items that follow it if it is a message's.
type record struct {
	*kit.Item
	items []kit.Item
}

func (r record) isMessage() bool {
	return r.Tag == markMessage || r.Tag == markSummary || r.Tag == markStock
}

func (r record) has(kinds ...thread.Kind) bool {
	return slices.ContainsFunc(r.items, func(item kit.Item) bool { return slices.Contains(kinds, item.Kind) })
}

func recordsOf(items []kit.Item) (records []record) {
	start := 0
	for i := range items {
		if items[i].Part == kit.IsMark {
			records, start = append(records, record{Item: &items[i]}), i+1
		} else if len(records) > 0 {
			records[len(records)-1].items = items[start : i+1]
		}
	}
	return records
}

// A message is the copies of one id.
type message struct {
	id, alias string        // the second is that under which it was last restated
	text      int64         // its fingerprint
	slots     map[int64]int // positions in rebuilder.items
}

// A rebuilder keeps events where they first appear, and points each at the last copy of its message.
type rebuilder struct {
	items     []kit.Item
	standing  []*message // those that no rewind has removed
	byID      map[string]*message
	met       map[string]bool
	hasLine   map[string]bool     // anywhere in the file
	originals map[string]*message // by the ids under which they were restated
}

func fix(sk *kit.Skeleton) error {
	records := recordsOf(sk.Items)
	r := rebuilder{
		items: make([]kit.Item, 0, len(sk.Items)-len(records)), hasLine: idsWithLines(records),
		byID: map[string]*message{}, met: map[string]bool{}, originals: map[string]*message{},
	}
	restated := restatements(records)
	lostRewind := false
	for i := 0; i < len(records); i++ {
		switch next := records[i]; {
		case len(restated[i].records) > 0:
			r.addRestatement(restated[i])
			i += len(restated[i].records) - 1
		case next.isMessage():
			r.add(next)
		case next.Tag == markRewind:
			found := r.rewind(next.Key)
			lostRewind = lostRewind || !found
		}
	}
	if lostRewind {
		sk.Warn(thread.WarnGap, "a rewind names a message that is not in the file, so the turns it undid are still shown")
	}
	sk.Items = r.items
	return nil
}

func idsWithLines(records []record) map[string]bool {
	ids := map[string]bool{}
	for i, r := range records {
		if r.isMessage() && (i == 0 || !r.SameRecord(records[i-1].Item)) {
			ids[r.Key] = true
		}
	}
	return ids
}

// message returns the standing message with an id, or a new one.
func (r *rebuilder) message(id string) *message {
	if m := r.byID[id]; m != nil {
		return m
	}
	m := &message{id: id, alias: id, slots: map[int64]int{}}
	if id != "" {
		r.byID[id], r.met[id] = m, true
	}
	r.standing = append(r.standing, m)
	return m
}

func (r *rebuilder) add(from record) {
	m := r.message(from.Key)
	m.text = from.Number
	for _, item := range from.items {
		if item.Part == kit.IsUnknown {
			r.items = append(r.items, item)
		} else {
			r.put(m, item)
		}
	}
}

func (r *rebuilder) put(m *message, item kit.Item) {
	if at, known := m.slots[item.Number]; known {
		r.items[at] = item
		return
	}
	m.slots[item.Number] = len(r.items)
	r.items = append(r.items, item)
}

// rewind abandons a message and all that stand after it, and reports whether the file has that message.
func (r *rebuilder) rewind(id string) bool {
	target := r.byID[id]
	isKept := target == nil
	if isKept {
		target = r.originals[id]
	}
	from := slices.Index(r.standing, target)
	if from < 0 {
		return r.met[id]
	}
	undone := slices.Clone(r.standing[from:])
	r.standing = r.standing[:from]
	for _, m := range undone {
		// The summary precedes in the model's context the messages that the compression kept.
		if at, ok := m.slots[textSlot]; ok && isKept && r.items[at].Kind == thread.Compaction {
			r.standing = append(r.standing, m)
			continue
		}
		delete(r.byID, m.id)
		for _, at := range m.slots {
			r.items[at].Abandoned = true
		}
	}
	return true
}
