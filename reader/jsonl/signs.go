package jsonl

import (
	"bytes"
	"slices"
	"unsafe"
)

// The sign of a mark is one byte: its level, which is twice the depth after it, plus 1 for a colon. That
// of a control character is 0. So the end of a record or a value, and an object's members, are found by
// searching for a byte. Only the sound lines of a scan have signs, if they are not deep, and only on amd64.

// signsRead is how many signs the vector code reads at once, also at the last.
const signsRead = 64

// A signList holds the signs of a splitter's marks.
type signList struct {
	signs []byte
	level byte // after the last
}

// refill drops some signs, and adds those of the marks that have none yet.
func (l *signList) refill(dropped int, text []byte, marks []uint32) {
	kept := copy(l.signs, l.signs[dropped:])
	l.signs = slices.Grow(l.signs[:kept], len(marks)-kept+signsRead)[:len(marks)]
	l.level = findSigns(&text[0], marks[kept:], l.level, unsafe.SliceData(l.signs[kept:]))
}

func (l *signList) reset() { l.signs, l.level = l.signs[:0], 0 }

// nextStop returns the index of the first sign from next on that is 0, or else their number.
func (l *signList) nextStop(next int) int {
	if i := bytes.IndexByte(l.signs[next:], 0); i >= 0 {
		return next + i
	}
	return len(l.signs)
}
