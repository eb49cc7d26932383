package jsonl

import (
	"io"
	"io/fs"

	"github.com/tidwall/gjson"

	"clew/thread"
)

// A Piece is the place in a file of one string, object or array. It lets a reader fetch a few
// words of a record again without the images beside them. The zero Piece is a missing value.
type Piece struct {
	Offset int64
	Length int32
}

// Piece returns the place of a string, object or array, and the zero Piece for other values.
func (v Value) Piece() Piece {
	r := v.record
	var end int
	switch {
	case v.IsString():
		end = v.at + len(v.Escaped()) + 2
	case v.IsObject() || v.IsArray():
		end = int(r.marks[r.closer(v.mark)]) + 1
	default:
		return Piece{}
	}
	if !enclosed(r.text[v.at:end]) {
		return Piece{}
	}
	first, last := int64(v.at)+removedBefore(r.holes, v.at), int64(end-1)+removedBefore(r.holes, end-1)
	return Piece{Offset: r.Span.Offset + first - int64(r.marks[0]), Length: int32(last + 1 - first)}
}

// FetchPiece reads the value at a piece again.
func (f *File) FetchPiece(piece Piece) (gjson.Result, error) {
	if piece.Length == 0 {
		return gjson.Result{}, nil
	}
	thread.MakeRoom(int(piece.Length))
	raw := make([]byte, piece.Length)
	n, err := f.ReadAt(raw, piece.Offset)
	if n < len(raw) && err != io.EOF {
		return gjson.Result{}, &fs.PathError{Op: "read", Path: f.Path, Err: err}
	}
	if n < len(raw) || !enclosed(raw) {
		return gjson.Result{}, &fs.PathError{Op: "read", Path: f.Path, Err: ErrChanged}
	}
	return parse(Borrow(raw)), nil
}

// enclosed reports whether text begins and ends as a string, an object or an array does.
func enclosed(text []byte) bool {
	first, last := text[0], text[len(text)-1]
	return first == '"' && last == '"' || first == '{' && last == '}' || first == '[' && last == ']'
}
