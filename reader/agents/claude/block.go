package claude

import "clew/reader/jsonl"

// A block holds the fields that decide what one block of a message is.
type block struct {
	members   jsonl.Members
	blockType []byte
}

var blockFields = jsonl.KeysOf("type", "text", "thinking", "id", "name", "input", "tool_use_id", "content", "is_error")

func (b *block) read(object jsonl.Value) {
	b.members = object.Pick(blockFields)
	b.blockType = b.members.At(0).Bytes()
}

// text is that of a reply or of reasoning.
func (b *block) text() jsonl.Value {
	if text := b.members.At(1); text.Exists() {
		return text
	}
	return b.members.At(2)
}

func (b *block) id() jsonl.Value      { return b.members.At(3) }
func (b *block) name() jsonl.Value    { return b.members.At(4) }
func (b *block) input() jsonl.Value   { return b.members.At(5) }
func (b *block) callID() jsonl.Value  { return b.members.At(6) }
func (b *block) content() jsonl.Value { return b.members.At(7) }
func (b *block) failed() bool         { return b.members.At(8).IsTrue() }
