package jsonl

import (
	"bytes"
	"io"
	"io/fs"
	"slices"

	"github.com/tidwall/gjson"

	"clew/thread"
)

var padding = bytes.Repeat([]byte(" "), blockSize)

// FetchRecord reads the record at a span again. It lasts until the next call or Close, but what Peek and Decode
// return lasts as long as the caller leaves the buffer alone, which is replaced if it is too small.
func (f *File) FetchRecord(span Span, buffer *[]byte) (*Record, error) {
	const lead = keyWindow // so that Pick can take the first key as it does the others
	// With its newline and what follows, the record is whole blocks for the vector code.
	size := lead + (int(span.Length)+blockSize)&^(blockSize-1)
	if len(*buffer) < size {
		thread.MakeRoom(int(span.Length))
		*buffer = make([]byte, size)
	}
	line := (*buffer)[lead:size]
	n, err := f.ReadAt(line[:span.Length], span.Offset)
	if n < int(span.Length) && err != io.EOF {
		return nil, &fs.PathError{Op: "read", Path: f.Path, Err: err}
	}
	line[n] = '\n'
	copy(line[n+1:], padding)
	s := f.fetcher
	if s == nil {
		s = newSplitter(Options{}, func(*Record) bool { return false })
	}
	f.fetcher = s
	if len(*buffer) >= thread.Large {
		f.fetcher = nil // it would keep the buffer alive after the caller is done with it
	}
	_, unseen := s.splitSound((*buffer)[:size], lead, 0)
	if unseen {
		unseen = s.split(line[:n+1], span.Offset)
	}
	if unseen || s.record.Span.Length != span.Length {
		return nil, &fs.PathError{Op: "read", Path: f.Path, Err: ErrChanged}
	}
	s.record.Span = span
	return &s.record, nil
}

// IsRecord reports whether a line, with its newline, is one sound record that passes a test.
func IsRecord(line []byte, test func(*Record) bool) (passes bool) {
	s := newSplitter(Options{}, func(r *Record) bool {
		passes = test(r)
		return false
	})
	defer s.release()
	s.splitSound(line, 0, 0)
	return passes
}

// ReadAhead suits a file whose records are all about to be fetched, more or less in order.
func (f *File) ReadAhead() {
	if !f.Packed() {
		f.content = &readAhead{from: f.content, buffer: buffers.Get()}
	}
}

// A readAhead turns many small reads into few large ones.
type readAhead struct {
	from       io.ReaderAt
	buffer     *[bufferSize]byte
	start, end int64 // of what the buffer holds
}

func (a *readAhead) ReadAt(p []byte, offset int64) (int, error) {
	end := offset + int64(len(p))
	if end > a.end && len(p) < bufferSize/8 {
		n, _ := a.from.ReadAt(a.buffer[:], offset) // a failure is met again below
		a.start, a.end = offset, offset+int64(n)
	}
	if offset < a.start || end > a.end {
		return a.from.ReadAt(p, offset)
	}
	return copy(p, a.buffer[offset-a.start:]), nil
}

// unescaped holds what each escape of two bytes stands for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Decode is Peek, and quicker on a long string, which it copies from one escape to the next.
func (v Value) Decode() gjson.Result {
	escaped := v.Escaped()
	if bytes.IndexByte(escaped, '\\') < 0 {
		return v.Peek()
	}
	thread.MakeRoom(len(escaped))
	text, ok := appendUnescaped(make([]byte, 0, len(escaped)), escaped)
	if !ok {
		return v.Peek()
	}
	return gjson.Result{Type: gjson.String, Raw: Borrow(v.record.text[v.at : v.at+len(escaped)+2]), Str: Borrow(text)}
}

// AppendText appends the content of a string, unescaped.
func (v Value) AppendText(dst []byte) []byte {
	escaped := v.Escaped()
	if text, ok := appendUnescaped(slices.Grow(dst, len(escaped)), escaped); ok {
		return text
	}
	return append(dst, v.Peek().Str...)
}

// appendUnescaped undoes the escapes of two bytes, and fails at any other.
func appendUnescaped(dst, escaped []byte) (_ []byte, ok bool) {
	for {
		i := indexQuoteOrBackslash(escaped)
		if i < 0 {
			return append(dst, escaped...), true
		}
		if escaped[i] == '"' || i+1 == len(escaped) || unescaped[escaped[i+1]] == 0 {
			return nil, false
		}
		dst, escaped = append(append(dst, escaped[:i]...), unescaped[escaped[i+1]]), escaped[i+2:]
	}
}
