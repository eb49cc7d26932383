package jsonl

import (
	"bytes"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
)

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
	var end int
	if hasVectorRoom(rest) { // as indexQuoteOrBackslash, but for a call
		end = indexQuoteOrBackslashVector(unsafe.SliceData(rest), len(rest))
	} else {
		end = indexQuoteOrBackslashPlain(rest)
	}
	if 0 <= end && end < len(rest) && rest[end] == '"' {
		return rest[:end]
	}
	return []byte(v.Peek().Str)
}

// Initial returns the first byte of a string as it is written, and 0 for other values.
func (v Value) Initial() byte {
	if !v.IsString() {
		return 0
	}
	return v.record.text[v.at+1]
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
		if _, key := keyBefore(text, end); key > v.at { // in damaged text, the string itself may stand before the colon
			end = key
		}
	}
	return text[v.at+1 : max(v.at+1, v.at+bytes.LastIndexByte(text[v.at:max(end, v.at)], '"'))]
}

// Int returns a number's whole part, and 0 for other values.
func (v Value) Int() int64 {
	if c := v.first(); c != '-' && (c < '0' || c > '9') {
		return 0
	}
	const mostDigits = 15 // so that it is exact as a float too
	var n int64
	for i, c := range v.record.text[v.at : v.record.marks[v.mark]+1] {
		if i > 0 && (c == ',' || c == '}') {
			return n
		}
		if c < '0' || c > '9' || i == mostDigits {
			break
		}
		n = 10*n + int64(c-'0')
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
	return parse(Borrow(v.record.text[v.at:end]))
}

// IsBlank reports whether the value is no string, or one of only white space. It seldom has to decode it.
func (v Value) IsBlank() bool {
	if !v.IsString() {
		return true
	}
	for text := v.record.text[v.at+1 : v.record.marks[v.mark]]; len(text) > 1; text = text[1:] {
		switch c, next := text[0], text[1]; {
		case c == ' ':
		case c == '\\' && (next == 'n' || next == 't'):
			text = text[1:]
		case '!' <= c && c <= '~' && c != '\\':
			return c == '"'
		default:
			return strings.TrimSpace(v.Peek().Str) == ""
		}
	}
	return strings.TrimSpace(v.Peek().Str) == ""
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
