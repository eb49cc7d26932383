package jsonl

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/tidwall/gjson"
)

// A Record is one JSON object whose brackets and quotes balance. It is not validated further.
// It and all that is taken from it without copying are valid only during the visit.
type Record struct {
	Span Span
	// Screened says that the scan's prefilter rules out a match in this record.
	Screened bool

	text  []byte   // holds the record and its neighbours
	marks []uint32 // into text; the first and the last are the record's own braces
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

// borrow returns raw as a string without copying it.
func borrow(raw []byte) string { return unsafe.String(unsafe.SliceData(raw), len(raw)) }

// A Value is a place in a record. The zero Value is a missing one, and all its methods work.
type Value struct {
	record *Record
	at     int // position of its first byte
	mark   int // index of the first mark at or after it
}

func (v Value) first() byte {
	if v.record == nil {
		return 0
	}
	return v.record.text[v.at]
}

// Exists reports whether the value is present and not null.
func (v Value) Exists() bool { return v.record != nil && v.first() != 'n' }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.first() == 't' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first() == '"' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// Bytes returns the content of a string, unescaped, and nil for other values. It copies only a
// string that holds escapes, so it suits ids and type names.
func (v Value) Bytes() []byte {
	if !v.IsString() {
		return nil
	}
	rest := v.record.text[v.at+1 : v.record.marks[v.mark]]
	end := indexQuoteOrBackslash(rest)
	if end >= 0 && rest[end] == '"' {
		return rest[:end]
	}
	return []byte(v.Peek().Str)
}

// String returns a copy of the content of a string, and "" for other values.
func (v Value) String() string { return string(v.Bytes()) }

// Escaped returns the content of a string as it is written, however long, in constant time.
func (v Value) Escaped() []byte {
	if !v.IsString() {
		return nil
	}
	text, end := v.record.text, int(v.record.marks[v.mark])
	if text[end] == ':' {
		_, end = keyBefore(text, end)
	}
	return text[v.at+1 : max(v.at+1, v.at+bytes.LastIndexByte(text[v.at:max(end, v.at)], '"'))]
}

// Int returns a number's whole part, and 0 for other values.
func (v Value) Int() int64 {
	if c := v.first(); c != '-' && (c < '0' || c > '9') {
		return 0
	}
	return v.Peek().Int()
}

// Peek returns the value for gjson without copying it: strings in it last only as long as the visit.
func (v Value) Peek() gjson.Result {
	if v.record == nil {
		return gjson.Result{}
	}
	end := v.record.marks[v.mark]
	if v.IsObject() || v.IsArray() {
		end = v.record.marks[v.record.closer(v.mark)] + 1
	}
	return gjson.Parse(borrow(v.record.text[v.at:end]))
}

// IsBlank reports whether the value is no string, or one of only white space. It decodes only a
// string that begins with white space or an escape.
func (v Value) IsBlank() bool {
	if text := v.Escaped(); len(text) > 0 && '!' <= text[0] && text[0] <= '~' && text[0] != '\\' {
		return false
	}
	return len(bytes.TrimSpace(v.Bytes())) == 0
}

// Get returns the value at a path of keys below an object.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		fields := v.Fields()
		for v = (Value{}); fields.Next(); {
			if string(fields.Key) == key {
				v = fields.Value()
				break
			}
		}
	}
	return v
}

// nesting says how each byte at a mark changes the depth.
var nesting = [256]int8{'{': 1, '[': 1, '}': -1, ']': -1}

// closer returns the index of the mark that closes the bracket at index open.
func (r *Record) closer(open int) int {
	text, marks := r.text, r.marks
	for depth := 1; depth > 0; depth += int(nesting[text[marks[open]]]) {
		open++
	}
	return open
}

// Fields walks the members of an object: for f := v.Fields(); f.Next(); { ... }
type Fields struct {
	Key    []byte
	record *Record
	mark   int // index of the member's colon
}

// Fields returns the members of an object, and none for other values.
func (v Value) Fields() Fields {
	if !v.IsObject() {
		return Fields{}
	}
	return Fields{record: v.record, mark: v.mark}
}

// Next moves to the next member and reports whether there is one.
func (f *Fields) Next() bool {
	r := f.record
	if r == nil {
		return false
	}
	for mark := f.mark + 1; ; mark++ {
		at := int(r.marks[mark])
		switch c := r.text[at]; {
		case c == ':':
			f.Key, _ = keyBefore(r.text, at)
			f.mark = mark
			return true
		case nesting[c] > 0:
			mark = r.closer(mark)
		case nesting[c] < 0:
			f.record = nil
			return false
		}
	}
}

// Value returns the value of the current member.
func (f *Fields) Value() Value {
	r := f.record
	v := Value{record: r, at: int(r.marks[f.mark]) + 1, mark: f.mark + 1}
	for r.text[v.at] <= ' ' {
		if r.text[v.at] < ' ' {
			v.mark++
		}
		v.at++
	}
	return v
}

// Objects walks the objects in an array, passing over its other elements.
type Objects struct {
	record *Record
	mark   int // index of the element's brace, or at first of the array's bracket
	inside bool
}

// Objects returns the objects in an array, and none for other values.
func (v Value) Objects() Objects {
	if !v.IsArray() {
		return Objects{}
	}
	return Objects{record: v.record, mark: v.mark}
}

// Next moves to the next object and reports whether there is one.
func (o *Objects) Next() bool {
	r := o.record
	if r == nil {
		return false
	}
	if o.inside {
		o.mark = r.closer(o.mark)
	}
	for o.mark, o.inside = o.mark+1, true; ; o.mark++ {
		switch r.text[r.marks[o.mark]] {
		case '{':
			return true
		case '[':
			o.mark = r.closer(o.mark)
		case ']', '}':
			o.record = nil
			return false
		}
	}
}

// Value returns the current object.
func (o *Objects) Value() Value {
	return Value{record: o.record, at: int(o.record.marks[o.mark]), mark: o.mark}
}

// keyBefore returns the key that ends before a colon, and the position of its opening quote.
func keyBefore(text []byte, colon int) (key []byte, start int) {
	if end := colon - 1; text[end] == '"' {
		for at := end - 8; at >= 1; at -= 8 {
			if found := quotesAndBackslashes(text[at:]); found != 0 {
				start = at + 7 - bits.LeadingZeros64(found)/8
				if text[start] == '"' && text[start-1] != '\\' {
					return text[start+1 : end], start
				}
				break
			}
		}
	}
	end := max(bytes.LastIndexByte(text[:colon], '"'), 0)
	for start = end; start > 0; {
		if start = max(bytes.LastIndexByte(text[:start], '"'), 0); start == 0 || text[start-1] != '\\' {
			break
		}
	}
	if key = text[min(start+1, end):end]; bytes.IndexByte(key, '\\') >= 0 {
		key = []byte(gjson.ParseBytes(text[start : end+1]).Str)
	}
	return key, start
}

func indexQuoteOrBackslash(text []byte) int {
	at := 0
	for ; at+8 <= len(text); at += 8 {
		if found := quotesAndBackslashes(text[at:]); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for ; at < len(text); at++ {
		if text[at] == '"' || text[at] == '\\' {
			return at
		}
	}
	return -1
}

// quotesAndBackslashes sets the top bit of each of the first eight bytes that is one of these.
func quotesAndBackslashes(text []byte) uint64 {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	word := binary.LittleEndian.Uint64(text)
	quotes, backslashes := word^('"'*ones), word^('\\'*ones)
	return ^((quotes&low+low|quotes)&(backslashes&low+low|backslashes) | low)
}
