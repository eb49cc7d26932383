package jsonl

import (
	"bytes"
	"slices"
	"sync"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Parse returns the object or array that text begins with, and the zero Value unless its brackets
// balance within MaxDepth. The value aliases text.
func Parse(text []byte) Value {
	record, open := markValue(text)
	if record == nil || len(open) > 0 {
		return Value{}
	}
	return record.Root()
}

// ParseCut is Parse for text that may end early. What is still open at the last bracket or key is
// closed there, and whole is the offset at which the recorded text ends.
func ParseCut(text []byte) (root Value, whole int) {
	record, open := markValue(text)
	switch {
	case record == nil:
		return Value{}, 0
	case len(open) == 0:
		return record.Root(), len(text)
	}
	last := len(record.marks) - 1
	for text[record.marks[last]] < ' ' {
		last--
	}
	whole = int(record.marks[last]) + 1
	closed := slices.Clone(text[:whole])
	if closed[whole-1] == ':' {
		closed = append(closed, "null"...)
	}
	for _, bracket := range slices.Backward(open) {
		closed = append(closed, bracket+'}'-'{') // the same distance parts [ from ]
	}
	return Parse(closed), whole
}

// markValue marks the object or array that text begins with, as far as it goes, and returns the
// brackets that are still open there.
func markValue(text []byte) (record *Record, open []byte) {
	start := len(text) - len(bytes.TrimLeft(text, blank))
	if start == len(text) || nesting[text[start]] <= 0 {
		return nil, nil
	}
	var state markState
	var marks []uint32
	for from := start; from < len(text); from += stretch {
		to, held := min(from+stretch, len(text)), len(marks)
		found := stretchMarks.Get().(*[stretch + blockSize]uint32)
		n := findMarks(text[from:to], uint32(from), &state, found[:])
		if held > 0 && held+n > cap(marks) { // the rest is likely as dense as what has been seen
			marks = slices.Grow(marks, n+min(held*(len(text)-to)/(from-start), 8*held))
		}
		marks = append(marks, found[:n]...)
		stretchMarks.Put(found)
		for i := held; i < len(marks); i++ {
			switch c := text[marks[i]]; {
			case nesting[c] > 0 && len(open) == MaxDepth:
				return nil, nil
			case nesting[c] > 0:
				open = append(open, c)
			case nesting[c] < 0 && len(open) == 1:
				return &Record{text: text, marks: marks[:i+1], Span: Span{Offset: int64(start)}}, nil
			case nesting[c] < 0:
				open = open[:len(open)-1]
			}
		}
	}
	return &Record{text: text, marks: marks, Span: Span{Offset: int64(start)}}, open
}

var stretchMarks = sync.Pool{New: func() any { return new([stretch + blockSize]uint32) }}

// Elements calls yield for each element of an array, of whatever type, until it returns false.
func (v Value) Elements(yield func(Value) bool) {
	if !v.IsArray() {
		return
	}
	r := v.record
	for at, mark := v.at+1, v.mark+1; ; mark++ {
		next := int(r.marks[mark])
		if !yieldScalars(r.text[at:next], yield) || nesting[r.text[next]] < 0 {
			return
		}
		if nesting[r.text[next]] > 0 {
			if !yield(Value{record: r, at: next, mark: mark}) {
				return
			}
			mark = r.closer(mark)
		}
		at = int(r.marks[mark]) + 1
	}
}

// yieldScalars yields the strings, numbers and literals between two marks of an array. Each gets a
// record of its own, since a Value ends at the next mark.
func yieldScalars(text []byte, yield func(Value) bool) bool {
	if len(text) == 0 || string(text) == "," {
		return true
	}
	for text = bytes.TrimLeft(text, ", "); len(text) > 0; text = bytes.TrimLeft(text, ", ") {
		raw := gjson.Parse(Borrow(text)).Raw
		if raw == "" || nesting[raw[0]] != 0 { // a bracket that is no mark follows damage
			break
		}
		record := &Record{text: []byte("[" + raw + "]"), marks: []uint32{0, uint32(len(raw) + 1)}}
		if !yield(Value{record: record, at: 1, mark: 1}) {
			return false
		}
		text = text[len(raw):]
	}
	return true
}

// Written returns the bytes of an object or array without copying them, and nil for other values.
func (v Value) Written() []byte {
	if !v.IsObject() && !v.IsArray() {
		return nil
	}
	return v.record.text[v.at : v.record.marks[v.record.closer(v.mark)]+1]
}

// FetchValue is Fetch for a caller who walks the record by its marks. The value lasts.
func (f *File) FetchValue(span Span) (Value, error) {
	fetched, err := f.Fetch(span)
	return Parse(unsafe.Slice(unsafe.StringData(fetched.Raw), len(fetched.Raw))), err
}
