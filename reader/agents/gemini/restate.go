package gemini

import (
	"slices"

	"clew/thread"
)

// A restatement is messages in which the client wrote down the model's context anew.
type restatement struct {
	records []record
	inSet   bool
	removed map[string]bool // by the $patch that ends it; nil if there is none
}

// restatingMillis is the longest that the client takes to write one.
const restatingMillis = 1000

// restatements finds them, by the position of their first record.
func restatements(records []record) map[int]restatement {
	found := map[int]restatement{}
	for i := 0; i < len(records); i++ {
		first := records[i]
		end := i + 1
		for end < len(records) && records[end].SameRecord(first.Item) {
			end++
		}
		switch {
		case first.Tag == markContext:
			found[i+1] = restatement{records: records[i+1 : end], inSet: true}
		case first.Tag == markRemoved:
			removed := map[string]bool{}
			for _, r := range records[i:end] {
				removed[r.Key] = true
			}
			start := i
			for start > 0 && records[start-1].isLineOfEcho(records[:start-1]) && !removed[records[start-1].Key] {
				start--
			}
			found[start] = restatement{records: records[start:i], removed: removed}
		case end < len(records) && records[end].Tag == markStock: // in case its $patch is lost, or yet to come
			last := end
			for last < len(records) && records[last].Echo && records[last].UnixMilli-first.UnixMilli < restatingMillis {
				last++
			}
			found[i] = restatement{records: records[i:last]}
		}
		i = end - 1
	}
	return found
}

// isLineOfEcho reports whether the record is a line that may be a restated message.
func (r record) isLineOfEcho(before []record) bool {
	return r.Echo && (len(before) == 0 || !r.SameRecord(before[len(before)-1].Item))
}

// summary returns the position of the message that a compression wrote, or -1: the one before the
// stock reply, or else the first with a snapshot, where it leads or is nothing else. Kept messages
// may only speak of the tag.
func (s restatement) summary() int {
	if stock := slices.IndexFunc(s.records, func(r record) bool { return r.Tag == markStock }); stock > 0 {
		return stock - 1
	}
	leading := true
	for i, r := range s.records {
		if r.has(thread.Compaction) || leading && r.Tag == markSummary {
			return i
		}
		leading = leading && !r.has(thread.Message)
	}
	return -1
}

// addRestatement adds a new summary, and the messages that are no copies.
func (r *rebuilder) addRestatement(s restatement) {
	summary := s.summary()
	compresses := summary >= 0 && !r.met[s.records[summary].Key]
	// What a compression keeps is a copy even if its text has changed, or it has none.
	keepsOnly := compresses && (s.inSet || s.removed != nil) && slices.ContainsFunc(r.standing, (*message).hasText)
	originals := r.originalsOf(s)
	var copies []int
	for i, next := range s.records {
		isKept := keepsOnly && next.Echo && next.UnixMilli-s.records[summary].UnixMilli < restatingMillis
		switch {
		case compresses && i == summary:
			r.addSummary(next)
		case s.inSet && (r.hasLine[next.Key] || r.met[next.Key]):
			r.addCalls(next)
		case r.met[next.Key]:
			r.add(next)
		case originals[i] != nil || isKept || next.Tag == markStock:
			copies = append(copies, i)
		case !s.inSet || next.has(thread.Message, thread.ToolCall):
			r.add(next)
		}
	}
	if len(copies) == 0 {
		return
	}
	// A rewind to a copy without an original goes to the next that has one, or to what follows them all.
	target := r.message("")
	for _, i := range slices.Backward(copies) {
		id := s.records[i].Key
		if originals[i] != nil {
			target = originals[i]
			target.alias = id
		}
		r.originals[id], r.met[id] = target, id != ""
	}
}

func (m *message) hasText() bool { return m.text != 0 }

// addCalls adds the calls that a message without a line has gained since an earlier $set.
func (r *rebuilder) addCalls(from record) {
	if m := r.byID[from.Key]; m != nil && !r.hasLine[from.Key] && from.has(thread.ToolCall) {
		r.add(from)
	}
}

func (r *rebuilder) addSummary(from record) {
	m := r.message(from.Key)
	for _, item := range from.items {
		if item.Number == textSlot {
			item.Kind, item.Role, item.Name = thread.Compaction, thread.NoRole, ""
			r.put(m, item)
		}
	}
}

// originalsOf matches the new messages of a restatement by their text with the standing ones that it
// replaces, counting from the end where one text was sent several times.
func (r *rebuilder) originalsOf(s restatement) []*message {
	originals := make([]*message, len(s.records))
	present := map[string]bool{}
	for _, each := range s.records {
		present[each.Key] = true
	}
	byText := map[int64][]*message{}
	for _, m := range r.standing {
		if m.hasText() && !present[m.alias] && (s.removed == nil || s.removed[m.alias]) {
			byText[m.text] = append(byText[m.text], m)
		}
	}
	for i, each := range slices.Backward(s.records) {
		if same := byText[each.Number]; each.Echo && !r.met[each.Key] && len(same) > 0 {
			originals[i], byText[each.Number] = same[len(same)-1], same[:len(same)-1]
		}
	}
	return originals
}
