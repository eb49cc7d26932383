package codex

import (
	"clew/reader/jsonl"
	"clew/reader/wire"
	"clew/thread"
)

// A storedFile is the skeleton of an undamaged rollout, as the cache holds it.
type storedFile struct {
	size  int64
	lines int
	items []item
}

// isStored leaves out usage, and the title, which is text.
func (r *record) isStored() bool {
	return r.kind != tokenCount && r.kind != requestUsage && r.kind != threadName
}

// The parts that a record may lack, as bits beside those of its flags.
const (
	hasDigest = 1 << (iota + 5)
	hasSettings
)

func (r *record) flags() [4]*bool {
	return [...]*bool{&r.failed, &r.running, &r.completed, &r.needsEcho}
}

func (r *record) names() [4]*string { return [...]*string{&r.name, &r.id, &r.turn, &r.link} }

func (s *turnSettings) names() [3]*string { return [...]*string{&s.cwd, &s.model, &s.mode} }

// A recordWriter writes numbers as steps from those of the record before, and each string once.
type recordWriter struct {
	*wire.Writer
	before  item
	indexes map[string]int
}

func writeFile(w *wire.Writer, f storedFile) {
	w.Int64(f.size)
	w.Int(f.lines)
	records := recordWriter{Writer: w, indexes: map[string]int{"": 0}}
	for i := range f.items {
		if f.items[i].Value.isStored() {
			w.Bool(true)
			records.item(&f.items[i])
		}
	}
	w.Bool(false)
}

// name writes how many strings back it was first met, which is 0 for a new one.
func (w *recordWriter) name(text string) {
	index, known := w.indexes[text]
	switch {
	case text == "":
		w.Int(-1)
	case known:
		w.Int(len(w.indexes) - index)
	default:
		w.indexes[text] = len(w.indexes)
		w.Int(0)
		w.Text(text)
	}
}

func (w *recordWriter) piece(p jsonl.Piece, line jsonl.Span) {
	w.Int(int(p.Length))
	if p.Length > 0 {
		w.Int64(p.Offset - line.Offset)
	}
}

func (w *recordWriter) item(it *item) {
	r, before := &it.Value, &w.before
	w.Int64(it.Span.Offset - before.Span.Offset - int64(before.Span.Length))
	w.Int(int(it.Span.Length))
	w.Int(int(it.Span.Line - before.Span.Line))
	w.Int64(r.ordinal - before.Value.ordinal)
	w.Int64(r.millis - before.Value.millis)
	var bits uint32
	for i, flag := range r.flags() {
		if *flag {
			bits |= 1 << i
		}
	}
	if r.digest != 0 {
		bits |= hasDigest
	}
	if r.settings != nil {
		bits |= hasSettings
	}
	w.Sum(bits | uint32(r.kind)<<8 | uint32(r.event)<<13 | uint32(r.role)<<17 | uint32(r.action)<<20 | uint32(r.fact)<<26)
	w.Int(int(r.count))
	for _, name := range r.names() {
		w.name(*name)
	}
	w.piece(r.uuid, it.Span)
	w.Int(len(r.pieces))
	for _, p := range r.pieces {
		w.piece(p.Piece, it.Span)
		w.Int(int(p.form))
	}
	if r.digest != 0 {
		w.Hash(r.digest)
	}
	if r.settings != nil {
		for _, name := range r.settings.names() {
			w.name(*name)
		}
	}
	w.before = *it
}

type recordReader struct {
	*wire.Reader
	before item
	names  []string
}

func readFile(r *wire.Reader) storedFile {
	f := storedFile{size: r.Int64(), lines: r.Int()}
	records := recordReader{Reader: r}
	for r.Bool() {
		f.items = append(f.items, records.item())
	}
	return f
}

func (r *recordReader) name() string {
	back := r.Int()
	switch {
	case back == 0:
		r.names = append(r.names, r.Text())
		return r.names[len(r.names)-1]
	case back < 0 || back > len(r.names):
		return ""
	}
	return r.names[len(r.names)-back]
}

func (r *recordReader) piece(line jsonl.Span) jsonl.Piece {
	length := r.Below(jsonl.MaxLine + 1)
	if length == 0 {
		return jsonl.Piece{}
	}
	return jsonl.Piece{Offset: line.Offset + r.Int64(), Length: int32(length)}
}

func (r *recordReader) item() item {
	before := &r.before
	span := jsonl.Span{
		Offset: before.Span.Offset + int64(before.Span.Length) + r.Int64(),
		Length: int32(r.Int()), Line: before.Span.Line + int32(r.Int()),
	}
	value := record{ordinal: before.Value.ordinal + r.Int64(), millis: before.Value.millis + r.Int64()}
	bits := r.Sum()
	value.kind, value.event, value.role = recordKind(bits>>8&0x1f), thread.Kind(bits>>13&0xf), thread.Role(bits>>17&7)
	value.action, value.fact, value.count = thread.Action(bits>>20&0x3f), factKind(bits>>26), int32(r.Int())
	for i, flag := range value.flags() {
		*flag = bits>>i&1 != 0
	}
	for _, name := range value.names() {
		*name = r.name()
	}
	value.uuid = r.piece(span)
	for range r.Count() {
		value.pieces = append(value.pieces, piece{r.piece(span), form(r.Int())})
	}
	if bits&hasDigest != 0 {
		value.digest = r.Hash()
	}
	if bits&hasSettings != 0 {
		value.settings = &turnSettings{}
		for _, name := range value.settings.names() {
			*name = r.name()
		}
	}
	r.before = item{Span: span, Value: value}
	return r.before
}
