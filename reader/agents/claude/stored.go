package claude

import (
	"clew/reader/jsonl"
	"clew/reader/wire"
	"clew/thread"
)

// Places and items as the search cache holds them. They are read back into literals without field
// names, so that a field cannot be added and forgotten here.

func (p *place) appendTo(dst []byte) []byte {
	w := wire.Writer(dst)
	p.own.write(&w, jsonl.Span{})
	w.Bool(p.result.exists())
	if p.result.exists() {
		p.result.write(&w, p.own.span)
	}
	w.Int(int(p.starts))
	w.Int(int(p.form))
	return w
}

func readPlace(data []byte, files int) (place, error) {
	r := wire.Read(data)
	own, result := readBlockSpan(&r, jsonl.Span{}, files), blockSpan{}
	if r.Bool() {
		result = readBlockSpan(&r, own.span, files)
	}
	p := place{own, result, int32(r.Int()), form(r.Below(len(entryOfForm)))}
	return p, r.Err()
}

func (s blockSpan) write(w *wire.Writer, near jsonl.Span) {
	writeSpan(w, s.span, near)
	w.Int(int(s.block))
	w.Int(int(s.file))
}

func readBlockSpan(r *wire.Reader, near jsonl.Span, files int) blockSpan {
	return blockSpan{readSpan(r, near), int32(r.Int()), int32(r.Below(files))}
}

// writeSpan counts from the end of a span that lies near.
func writeSpan(w *wire.Writer, span, near jsonl.Span) {
	w.Int64(span.Offset - near.Offset - int64(near.Length))
	w.Int(int(span.Length))
	w.Int(int(span.Line - near.Line))
}

func readSpan(r *wire.Reader, near jsonl.Span) jsonl.Span {
	offset := near.Offset + int64(near.Length) + r.Int64()
	return jsonl.Span{Offset: offset, Length: int32(r.Int()), Line: near.Line + int32(r.Int())}
}

// The parts that most items lack.
const (
	hasOtherParent = 1 << iota // than the item before
	hasKey
	hasNumbers
)

// write stores the skeleton of an undamaged file of the given size.
func (s *skeleton) write(w *wire.Writer, size int64) {
	w.Int64(size)
	w.Int(s.report.Lines)
	w.Int(s.report.Records)
	w.Int(len(s.names))
	for _, name := range s.names {
		w.Text(name)
	}
	w.Int(len(s.items))
	before := &jsonl.Item[item]{}
	for i := range s.items {
		writeSpan(w, s.items[i].Span, before.Span)
		s.items[i].Value.write(w, &before.Value)
		before = &s.items[i]
	}
}

func readSkeleton(r *wire.Reader) (s *skeleton, size int64) {
	size, s = r.Int64(), &skeleton{}
	s.report.Lines, s.report.Records = r.Int(), r.Int()
	for range r.Count() {
		s.names = append(s.names, r.Text())
	}
	count := r.Count()
	s.items = make(items, count, count+count/8) // with room for what was appended
	before := &jsonl.Item[item]{}
	for i := range s.items {
		s.items[i].Span = readSpan(r, before.Span)
		s.items[i].Value = readItem(r, &before.Value)
		before = &s.items[i]
	}
	return s, size
}

func (it *item) write(w *wire.Writer, before *item) {
	has := flagIf(it.parent != before.id, hasOtherParent) | flagIf(it.key != 0, hasKey) |
		flagIf(it.name|it.task|uint32(it.block) != 0, hasNumbers)
	w.Sum(uint32(has)<<29 | uint32(it.form)<<22 | uint32(it.link)<<19 | uint32(it.kind)<<14 | uint32(it.flags))
	w.Hash(it.id)
	w.Int64(it.unixMilli - before.unixMilli)
	if has&hasOtherParent != 0 {
		w.Hash(it.parent)
	}
	if has&hasKey != 0 {
		w.Hash(it.key)
	}
	if has&hasNumbers != 0 {
		w.Int64(int64(it.name))
		w.Int64(int64(it.task))
		w.Int(int(it.block))
	}
}

func readItem(r *wire.Reader, before *item) item {
	small, id, unixMilli := r.Sum(), r.Hash(), before.unixMilli+r.Int64()
	has, parent := small>>29, before.id
	var key uint64
	var name, task uint32
	var block int32
	if has&hasOtherParent != 0 {
		parent = r.Hash()
	}
	if has&hasKey != 0 {
		key = r.Hash()
	}
	if has&hasNumbers != 0 {
		name, task, block = uint32(r.Int64()), uint32(r.Int64()), int32(r.Int())
	}
	return item{
		id, parent, key, unixMilli, name, task, block,
		form(small >> 22 & 0x7f), recordKind(small >> 14 & 0x1f), thread.LinkKind(small >> 19 & 7), flags(small & 0x3fff),
	}
}
