package jsonl

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// keyWindow is how much of the text before a colon is compared with a name.
const keyWindow = 32

// A keyTable leads from a key to the one name that it can be. The assembly knows its layout.
type keyTable struct {
	rows       [1 + mostKeys]keyRow // the first matches any key, and names none
	slots      [256]uint16          // offsets in rows
	multiplier uint32
}

type keyRow struct {
	window  [keyWindow]byte  // it ends in the quoted name
	others  [mostKeys]uint16 // all ones, but in the name's place
	ignored uint32           // a bit for each byte of the window before the name
	_       [28]byte         // keeps the vectors aligned
}

// newKeyTable returns nil if the names are too short, too long or too much alike.
func newKeyTable(names []string) *keyTable {
	const shortest, longest = 2, keyWindow - 4
	t := &keyTable{}
	for i := range t.rows {
		t.rows[i].ignored = math.MaxUint32
		for other := range mostKeys {
			t.rows[i].others[other] = math.MaxUint16
		}
	}
	for i, name := range names {
		if len(name) < shortest || len(name) > longest {
			return nil
		}
		row, quoted := &t.rows[1+i], `"`+name+`"`
		copy(row.window[keyWindow-len(quoted):], quoted)
		row.ignored >>= len(quoted)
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
