package jsonl

import (
	"bytes"
	"unsafe"

	"github.com/tidwall/gjson"
)

// A Record is one JSON object whose brackets and quotes balance. It is not validated further.
// It and all that is taken from it without copying are valid only during the visit.
type Record struct {
	Span Span
	// CannotMatch says that the scan's prefilter rules out a match in this record.
	CannotMatch bool

	text  []byte   // holds the record and its neighbours
	marks []uint32 // into text; the first and the last are the record's own braces
	signs []byte   // of the marks, or nil
	holes []hole   // in text
}

// Raw returns the record's bytes.
func (r *Record) Raw() []byte { return r.text[r.marks[0] : r.marks[len(r.marks)-1]+1] }

// JSON returns a copy of the record, which the caller may keep.
func (r *Record) JSON() gjson.Result { return gjson.Parse(string(r.Raw())) }

// Root returns the record as a value.
func (r *Record) Root() Value { return Value{record: r, at: int(r.marks[0])} }

// Get returns the value at a path of keys.
func (r *Record) Get(path ...string) Value { return r.Root().Get(path...) }

// Borrow returns raw as a string without copying it. The string lasts as long as raw is left alone.
func Borrow(raw []byte) string { return unsafe.String(unsafe.SliceData(raw), len(raw)) }

// nesting says how each byte at a mark changes the depth.
var nesting = [256]int8{'{': 1, '[': 1, '}': -1, ']': -1}

// closer returns the index of the mark that closes the bracket at index open.
func (r *Record) closer(open int) int {
	if r.signs != nil {
		return open + bytes.IndexByte(r.signs[open:], r.signs[open]-2)
	}
	text, marks := r.text, r.marks
	for depth := 1; depth > 0; depth += int(nesting[text[marks[open]]]) {
		open++
	}
	return open
}
