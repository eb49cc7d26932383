package kit

import (
	"context"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// A Document is a file that is one JSON value, plain or packed. Its records are the objects in one
// array, and its root goes to Format.Header. Of a cut or malformed file the whole records are read.
type Document struct {
	// List is the path of keys to the array. It is empty if the root is the array.
	List []string
}

func (Document) files(s *Session) []string { return []string{s.Path} }

func (Document) mayMatch(ctx context.Context, s *Session, filter reader.Prefilter) (bool, error) {
	return jsonl.Contains(ctx, s.Path, filter)
}

func (d Document) open(ctx context.Context, s *Session) (recordReader, error) {
	r := &documentReader{list: d.List}
	r.heldReader = heldReader{ctx: ctx, session: s, read: r.readRecords}
	return r, nil
}

// A documentReader holds the whole file for a thread, since the client may rewrite it at any time.
// For a description it reads only the ends of a large one.
type documentReader struct {
	heldReader
	list []string
	root jsonl.Value
}

func (d *documentReader) header() record {
	return record{value: d.root, at: headerSpan, origin: thread.Origin{Path: d.session.Path}}
}

func (d *documentReader) readRecords(_ context.Context, add func(jsonl.Value, thread.Origin) bool) ([]thread.Warning, error) {
	content, err := jsonl.ReadAll(d.session.Path)
	if err != nil {
		return nil, err
	}
	d.root, _ = jsonl.ParseCut(content)
	if d.root.IsObject() == (len(d.list) > 0) && d.root.Exists() && gjson.ValidBytes(content) {
		for objects := d.root.Get(d.list...).Objects(); objects.Next(); {
			add(objects.Value(), thread.Origin{})
		}
		return nil, nil
	}
	read := jsonl.ReadDocument
	if len(d.list) == 0 {
		read = jsonl.ReadValue
	}
	list, warnings, err := read(d.session.Path)
	for _, key := range d.list {
		list = list.Get(gjson.Escape(key))
	}
	if list.IsArray() {
		for _, object := range jsonl.WholeObjects(list) {
			add(jsonl.Parse([]byte(object.Raw)), thread.Origin{})
		}
	}
	return warnings, err
}

// all visits the header and then the records.
func (d *documentReader) all(ctx context.Context, visit func(record) bool) error {
	if err := d.readAll(ctx); err != nil {
		return err
	}
	visit(d.header())
	return d.each(ctx, visit)
}

func (d *documentReader) scan(ctx context.Context, options reader.Options) ([]Item, []thread.Warning, error) {
	c := newCollector(d.session, options)
	err := d.all(ctx, c.add)
	return c.items, d.warningsOf(c.items), err
}

func (d *documentReader) fetch(at jsonl.Span) (record, error) {
	if at != headerSpan {
		return d.heldReader.fetch(at)
	}
	err := d.readAll(context.WithoutCancel(d.ctx))
	return d.header(), err
}

// firstWindow is how much of each end of a document is read at first.
const firstWindow = 16 << 10

// EachWindow gives try ever more of one end of a plain file until it returns true. It gives up where
// reading the whole file is no more work.
func EachWindow(path string, fromEnd bool, try func(window []byte) bool) bool {
	file, err := jsonl.Open(path)
	if err != nil {
		return false // the error comes again when the whole is read
	}
	defer file.Close()
	for size := int64(firstWindow); !file.Packed() && size < file.Size/3; size *= 4 {
		window, offset := make([]byte, size), int64(0)
		if fromEnd {
			offset = file.Size - size
		}
		if _, err := file.ReadAt(window, offset); err != nil && err != io.EOF {
			return false
		}
		if try(window) {
			return true
		}
	}
	return false
}

func (d *documentReader) eachWindow(fromEnd bool, try func(window []byte) bool) bool {
	return !d.whole && EachWindow(d.session.Path, fromEnd, try)
}

// head may visit a record again, which changes no description.
func (d *documentReader) head(ctx context.Context, visit func(record) bool) (bool, error) {
	done := d.eachWindow(false, func(window []byte) bool {
		root, whole := jsonl.ParseCut(window)
		visit(record{value: root, at: headerSpan})
		for objects := root.Get(d.list...).Objects(); objects.Next(); {
			piece := objects.Value().Piece()
			if piece.Offset+int64(piece.Length) > int64(whole) {
				break
			}
			if !visit(record{value: objects.Value()}) {
				return true
			}
		}
		return false
	})
	if done {
		return false, nil
	}
	err := d.all(ctx, visit)
	return len(d.warnings) > 0, err
}

func (d *documentReader) tail(ctx context.Context, visit func(record) bool) error {
	done := d.eachWindow(true, func(window []byte) bool {
		objects, after := lastObjects(window, len(d.list))
		if len(objects) == 0 {
			return false
		}
		var opening strings.Builder
		for _, key := range d.list {
			opening.WriteString(`{"` + key + `":`)
		}
		visit(record{value: jsonl.Parse(append([]byte(opening.String()+"[]"), after...)), at: headerSpan})
		for _, object := range objects {
			if !visit(record{value: jsonl.Parse(object)}) {
				return true
			}
		}
		return false
	})
	if done {
		return nil
	}
	if err := d.readAll(ctx); err != nil {
		return err
	}
	visit(d.header())
	return d.heldReader.tail(ctx, visit)
}

// lastObjects reads the end of a document backwards. It returns the whole objects, last first, of
// the array below depth keys that began before the window, and the text after that array.
func lastObjects(window []byte, depth int) (objects [][]byte, after []byte) {
	var closers []int // where the values end that the walk is inside
	inString := false
	for at := len(window) - 1; at >= 0; at-- {
		switch c := window[at]; {
		case c == '"':
			inString = inString != !isEscaped(window, at)
		case inString:
		case c == '}' || c == ']':
			closers = append(closers, at)
		case (c == '{' || c == '[') && len(closers) <= 1:
			return nil, nil
		case c == '{' || c == '[':
			end := closers[len(closers)-1]
			closers = closers[:len(closers)-1]
			if len(closers) == depth+1 && c == '{' {
				objects = append(objects, window[at:end+1])
			} else if len(closers) <= depth {
				objects = nil // they were in a short member after the list
			}
		}
	}
	if len(closers) <= depth || window[closers[depth]] != ']' {
		return nil, nil
	}
	return objects, window[closers[depth]+1:]
}

func isEscaped(text []byte, at int) (escaped bool) {
	for at--; at >= 0 && text[at] == '\\'; at-- {
		escaped = !escaped
	}
	return escaped
}
