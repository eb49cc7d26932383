package jsonl

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"
)

// The signs of a text are the bytes at its marks, side by side. With them a record's end and an object's
// members are found 32 marks at a time, without a branch for each. Only the sound lines of a scan have them,
// and only on amd64.

const (
	// signsRead is how many signs the vector code reads at once, also at the last.
	signsRead = 32
	// keyWindow is how much of the text before a colon is compared with a name.
	keyWindow = 32
)

// appendSigns adds the signs of the marks that have none yet.
func appendSigns(signs, text []byte, marks []uint32) []byte {
	held := len(signs)
	signs = slices.Grow(signs, len(marks)-held+signsRead)
	gatherSigns(&text[0], marks[held:], &signs[:held+1][held])
	return signs[:len(marks)]
}

// A keyTable leads from a key to the one name that it can be. The assembly knows its layout.
type keyTable struct {
	rows       [1 + mostKeys]keyRow // the first matches no key
	slots      [256]uint16          // offsets in rows
	multiplier uint32
}

type keyRow struct {
	window [keyWindow]byte  // it ends in the quoted name
	others [mostKeys]uint16 // all ones, but in the name's place
}

// newKeyTable returns nil if the names are too short, too long or too much alike.
func newKeyTable(names []string) *keyTable {
	const shortest, longest = 2, keyWindow - 4
	t := &keyTable{}
	for i, name := range names {
		if len(name) < shortest || len(name) > longest {
			return nil
		}
		row, quoted := &t.rows[1+i], `"`+name+`"`
		copy(row.window[keyWindow-len(quoted):], quoted)
		for other := range row.others {
			row.others[other] = math.MaxUint16
		}
		row.others[i] = 0
	}
	for attempt := range uint32(100) {
		t.multiplier = (2*attempt + 1) * 0x9e3779b1
		if t.fillSlots(names) {
			return t
		}
	}
	return nil
}

// fillSlots reports whether each name has a slot of its own.
func (t *keyTable) fillSlots(names []string) bool {
	clear(t.slots[:])
	for i, name := range names {
		ending := binary.LittleEndian.Uint32(t.rows[1+i].window[keyWindow-4:])
		slot := &t.slots[(ending+uint32(len(name))+1)*t.multiplier>>24]
		if *slot != 0 {
			return false
		}
		*slot = uint16(1+i) * uint16(unsafe.Sizeof(keyRow{}))
	}
	return true
}
