package claude

import "encoding/binary"

// Notes are what a scan keeps beside its items, if it is asked to: the usage of replies, and searched
// texts. Each has a header with its record's offset, its block and its length, and they are in that order.

const (
	noteHeader = 16
	// usageBlock stands for the block in a note on a reply's usage.
	usageBlock = -1
)

// A noteKey says what a note is about.
type noteKey struct {
	offset int64
	block  int32
}

// beginNote appends a header, and returns where the note's content starts.
func beginNote(notes []byte, key noteKey) (_ []byte, start int) {
	notes = binary.LittleEndian.AppendUint64(notes, uint64(key.offset))
	notes = binary.LittleEndian.AppendUint64(notes, uint64(uint32(key.block)))
	return notes, len(notes)
}

// endNote completes the header of the note that began at start.
func endNote(notes []byte, start int) []byte {
	binary.LittleEndian.PutUint32(notes[start-4:], uint32(len(notes)-start))
	return notes
}

// firstNote splits notes that are not empty.
func firstNote(notes []byte) (key noteKey, content, rest []byte) {
	key = noteKey{int64(binary.LittleEndian.Uint64(notes)), int32(binary.LittleEndian.Uint32(notes[8:]))}
	end := noteHeader + int(binary.LittleEndian.Uint32(notes[12:]))
	return key, notes[noteHeader:end], notes[end:]
}

// usageAt returns the note on the usage of the record at an offset, or nil, and the notes that follow it.
func usageAt(notes []byte, offset int64) (content, rest []byte) {
	for len(notes) > 0 {
		key, content, rest := firstNote(notes)
		if key.offset > offset {
			break
		}
		if key == (noteKey{offset, usageBlock}) {
			return content, rest
		}
		notes = rest
	}
	return nil, notes
}
