package gemini

import (
	"slices"

	"clew/thread"
)

// rewind abandons a message and all that stand after it.
func (b *builder) rewind(id string) {
	from, direct := b.position[id]
	if !direct {
		var found bool
		if from, found = b.original(id); !found {
			b.lostRewind = b.lostRewind || !b.met[id]
			return
		}
	}
	undone := slices.Clone(b.standing[from:])
	b.standing = b.standing[:from]
	for _, m := range undone {
		// The summary precedes in the model's context the messages that the compression kept.
		if at, ok := m.steps[textSlot]; ok && b.Entries[at].Kind == thread.Compaction && !direct {
			b.position[m.id], b.standing = len(b.standing), append(b.standing, m)
			continue
		}
		delete(b.position, m.id)
		for _, at := range m.steps {
			b.Entries[at].Abandoned = true
		}
	}
	delete(b.position, "")
}

// original returns the position of the prompt that a compression kept under a new id. They are
// matched by text, counting from the end where one text was sent several times.
func (b *builder) original(id string) (position int, found bool) {
	for _, c := range slices.Backward(b.contexts) {
		text, later := b.keptPrompt(c.place, id)
		if text == "" {
			continue
		}
		for position = min(c.standing, len(b.standing)) - 1; position >= 0; position-- {
			if at, ok := b.standing[position].steps[textSlot]; ok && b.Entries[at].Role == thread.User {
				if record, _ := b.transcript.fetch(b.steps[at].place); textOf(record.Get("content")) == text {
					if later--; later < 0 {
						return position, true
					}
				}
			}
		}
		break
	}
	return 0, false
}

// keptPrompt returns the text of a message in a $set.messages, and how many prompts after it repeat it.
func (b *builder) keptPrompt(at place, id string) (text string, later int) {
	record, _ := b.transcript.fetch(at)
	for _, m := range record.Get("$set.messages").Array() {
		if m.Get("id").Str == id {
			text = textOf(m.Get("content"))
		} else if text != "" && m.Get("type").Str == "user" && textOf(m.Get("content")) == text {
			later++
		}
	}
	return text, later
}
