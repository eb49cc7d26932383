package gemini

import (
	"slices"

	"clew/reader/kit"
	"clew/thread"
)

// A message is the copies of one id.
type message struct {
	id    string
	text  int64         // its fingerprint
	slots map[int64]int // positions in rebuilder.items
}

// A rebuilder keeps events where they first appear, and points each at the last copy of its message.
type rebuilder struct {
	items     []kit.Item
	standing  []*message // those that no rewind has removed
	byID      map[string]*message
	met       map[string]bool
	originals map[string]*message // by the id under which a compression kept them
}

func fix(sk *kit.Skeleton) error {
	r := rebuilder{byID: map[string]*message{}, met: map[string]bool{}, originals: map[string]*message{}}
	var current *message
	lostRewind := false
	for i, item := range sk.Items {
		switch {
		case item.Part == kit.IsUnknown:
			r.items = append(r.items, item)
		case item.Part != kit.IsMark && current != nil:
			r.put(current, item)
		case item.Tag == markMessage:
			current = r.message(item.Key)
			current.text = item.Number
		case item.Tag == markContext:
			r.findOriginals(sk.Items[i:])
		case item.Tag == markKept:
			current = nil
			if isSummary := i+1 < len(sk.Items) && sk.Items[i+1].Kind == thread.Compaction; isSummary && !r.met[item.Key] {
				current = r.message(item.Key)
			}
		case item.Tag == markRewind:
			found := r.rewind(item.Key)
			lostRewind = lostRewind || !found
		}
	}
	if lostRewind {
		sk.Warn(thread.WarnGap, "a rewind names a message that is not in the file, so the turns it undid are still shown")
	}
	sk.Items = r.items
	return nil
}

// message returns the standing message with an id, or a new one.
func (r *rebuilder) message(id string) *message {
	if m := r.byID[id]; m != nil {
		return m
	}
	m := &message{id: id, slots: map[int64]int{}}
	if id != "" {
		r.byID[id], r.met[id] = m, true
	}
	r.standing = append(r.standing, m)
	return m
}

func (r *rebuilder) put(m *message, item kit.Item) {
	if at, known := m.slots[item.Number]; known {
		r.items[at] = item
		return
	}
	m.slots[item.Number] = len(r.items)
	r.items = append(r.items, item)
}

// findOriginals matches the prompts of a context with standing ones by text, counting from the end.
func (r *rebuilder) findOriginals(items []kit.Item) {
	byText := map[int64][]*message{}
	for _, m := range r.standing {
		byText[m.text] = append(byText[m.text], m)
	}
	end := 1
	for end < len(items) && items[end].SameRecord(&items[0]) {
		end++
	}
	for _, kept := range slices.Backward(items[:end]) {
		if same := byText[kept.Number]; kept.Tag == markKept && kept.Number != 0 && len(same) > 0 {
			r.originals[kept.Key], byText[kept.Number] = same[len(same)-1], same[:len(same)-1]
		}
	}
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
