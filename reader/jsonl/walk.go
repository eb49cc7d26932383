package jsonl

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
func (f *Fields) Value() Value { return f.record.valueAfter(f.mark) }

// valueAfter returns the value that follows the mark of a colon.
func (r *Record) valueAfter(colon int) Value {
	v := Value{record: r, at: int(r.marks[colon]) + 1, mark: colon + 1}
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
