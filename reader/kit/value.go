package kit

import (
	"bytes"
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
)

// A Value is a JSON value inside a record. Finding one skips long strings without reading them.
// The zero Value is a missing one, and all its methods work.
//
// Whatever a method returns, but another Value, is safe to keep: none aliases the scanner's buffer.
type Value struct {
	value  jsonl.Value
	stable bool // its bytes are never reused, so there is no need to copy them
}

// Parse returns the JSON object or array that a string holds, or a missing value.
func Parse(text string) Value { return Value{jsonl.Parse([]byte(text)), true} }

// Borrow returns the Value of one that is in a buffer which will be reused.
func Borrow(value jsonl.Value) Value { return Value{value: value} }

// Get returns the value at a path of keys.
func (v Value) Get(path ...string) Value { return Value{v.value.Get(path...), v.stable} }

// Pick sets values to the members that have the keys, in one pass over an object.
func (v Value) Pick(keys *jsonl.Keys, values ...*Value) {
	found := v.value.Pick(keys)
	for i, value := range values {
		*value = Value{found.At(i), v.stable}
	}
}

// Exists reports whether the value is present and not null.
func (v Value) Exists() bool { return v.value.Exists() }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.value.IsTrue() }

// IsFalse reports whether the value is false, which a missing one is not.
func (v Value) IsFalse() bool { return v.scalar().Type == gjson.False }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.value.IsString() }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return v.scalar().Type == gjson.Number }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.value.IsObject() }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.value.IsArray() }

// IsBlank reports whether the value is no string, or one of only white space.
func (v Value) IsBlank() bool { return v.value.IsBlank() }

// Is reports whether the value is that string.
func (v Value) Is(text string) bool { return v.IsString() && string(v.value.Bytes()) == text }

// Mentions reports whether the value, as it is written, holds text. It decodes nothing.
func (v Value) Mentions(text string) bool {
	if v.IsString() {
		return bytes.Contains(v.value.Escaped(), []byte(text))
	}
	return strings.Contains(v.value.Peek().Raw, text)
}

// MentionsNearEnd is Mentions for the last 256 bytes of a string, in constant time.
func (v Value) MentionsNearEnd(text string) bool {
	written := v.value.Escaped()
	return bytes.Contains(written[max(len(written)-256, 0):], []byte(text))
}

// Size returns the length of a string as it is written, in constant time.
func (v Value) Size() int { return len(v.value.Escaped()) }

// Str returns the content of a string, and "" for other values.
func (v Value) Str() string {
	written := v.value.Escaped()
	if bytes.IndexByte(written, '\\') < 0 && bytes.IndexByte(written, '"') < 0 {
		if v.stable {
			return jsonl.Borrow(written)
		}
		return string(written)
	}
	text := v.value.Decode().Str
	if v.stable || len(text) < len(written) { // undoing escapes has copied it
		return text
	}
	return strings.Clone(text)
}

// AppendStr appends what Str returns.
func (v Value) AppendStr(dst []byte) []byte { return v.value.AppendText(dst) }

// Text returns the content of a string, "" for null, and other values as they are written.
func (v Value) Text() string {
	if v.IsString() || !v.Exists() {
		return v.Str()
	}
	return v.Raw()
}

// Raw returns the value as it is written, and "" for a missing one.
func (v Value) Raw() string {
	raw := v.value.Peek().Raw
	if v.stable {
		return raw
	}
	return strings.Clone(raw)
}

// JSON returns the value for gjson. Outside a fill that copies it, so take the smallest that will do.
func (v Value) JSON() gjson.Result {
	if v.stable {
		return v.value.Decode()
	}
	return gjson.Parse(v.Raw())
}

// Int returns a number's whole part, and 0 for other values.
func (v Value) Int() int64 { return v.value.Int() }

// Float returns a number, and 0 for other values.
func (v Value) Float() float64 { return v.scalar().Num }

// Time returns the time in an RFC 3339 string, to the millisecond, and the zero time for other values.
func (v Value) Time() time.Time { return FromMillis(v.value.UnixMilli()) }

// scalar parses a number or a literal, and nothing that may be long.
func (v Value) scalar() gjson.Result {
	if v.IsString() || v.IsObject() || v.IsArray() {
		return gjson.Result{}
	}
	return v.value.Peek()
}

// IsValid reports whether the value is well-formed JSON. The scanner checks only its brackets.
func (v Value) IsValid() bool { return gjson.Valid(v.value.Peek().Raw) }

// Elements yields the elements of an array. Like gjson it takes another value for an array of one,
// which suits content that is either a string or a list of blocks.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Exists() && !v.IsArray() {
			yield(v)
			return
		}
		v.value.Elements(func(element jsonl.Value) bool { return yield(Value{element, v.stable}) })
	}
}

// Objects yields the objects in an array, passing over its other elements.
func (v Value) Objects() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for objects := v.value.Objects(); objects.Next(); {
			if !yield(Value{objects.Value(), v.stable}) {
				return
			}
		}
	}
}

// First returns the first element of an array.
func (v Value) First() Value {
	for element := range v.Elements() {
		return element
	}
	return Value{}
}

// Fields yields the members of an object.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for fields := v.value.Fields(); fields.Next(); {
			if !yield(string(fields.Key), Value{fields.Value(), v.stable}) {
				return
			}
		}
	}
}
