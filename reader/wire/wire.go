// Package wire writes and reads the numbers and strings that the cache is made of, for the
// cache itself and for the readers that keep skeletons in it.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// A Writer gathers values. Its zero value is empty.
type Writer []byte

// Int writes a number in as few bytes as its magnitude needs.
func (w *Writer) Int(n int) { w.Int64(int64(n)) }

// Int64 is Int for offsets and times.
func (w *Writer) Int64(n int64) { *w = binary.AppendVarint(*w, n) }

// Bool writes one byte.
func (w *Writer) Bool(holds bool) {
	*w = append(*w, 0)
	if holds {
		(*w)[len(*w)-1] = 2
	}
}

// Sum writes four bytes.
func (w *Writer) Sum(n uint32) { *w = binary.LittleEndian.AppendUint32(*w, n) }

// Hash writes eight bytes.
func (w *Writer) Hash(n uint64) { *w = binary.LittleEndian.AppendUint64(*w, n) }

// Float writes zero in one byte, and any other number exactly.
func (w *Writer) Float(n float64) { w.Int64(int64(math.Float64bits(n))) }

// Bytes writes a length and then the bytes.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	*w = append(*w, b...)
}

// Text writes a string as Bytes does.
func (w *Writer) Text(text string) { w.Bytes([]byte(text)) }

// ErrMalformed says that the bytes are not what a Writer made.
var ErrMalformed = errors.New("malformed data")

// A Reader takes values in the order in which they were written. After a failure all are zero.
type Reader struct {
	data   []byte
	at     int
	failed bool
}

// Read returns a reader of data.
func Read(data []byte) Reader { return Reader{data: data} }

// Err reports whether any value so far was cut or out of range.
func (r *Reader) Err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

// Fail marks the data as malformed.
func (r *Reader) Fail() { r.at, r.failed = len(r.data), true }

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int { return int(r.Int64()) }

// Int64 reads what Writer.Int64 wrote.
func (r *Reader) Int64() int64 {
	var zigzag uint64
	for at, shift := r.at, uint(0); at < len(r.data) && shift < 64; shift += 7 {
		c := r.data[at]
		zigzag |= uint64(c&0x7f) << shift
		at++
		if c < 0x80 {
			r.at = at
			return int64(zigzag>>1) ^ -int64(zigzag&1)
		}
	}
	r.Fail()
	return 0
}

// Below reads a number that lies in [0, limit).
func (r *Reader) Below(limit int) int {
	if n := r.Int(); n >= 0 && n < limit {
		return n
	}
	r.Fail()
	return 0
}

// Count reads the length of a list whose items take a byte or more each.
func (r *Reader) Count() int { return r.Below(len(r.data) - r.at) }

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Int64() != 0 }

// Sum reads what Writer.Sum wrote.
func (r *Reader) Sum() uint32 {
	if b := r.take(4); len(b) == 4 {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// Hash reads what Writer.Hash wrote.
func (r *Reader) Hash() uint64 {
	if b := r.take(8); len(b) == 8 {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Float reads what Writer.Float wrote.
func (r *Reader) Float() float64 { return math.Float64frombits(uint64(r.Int64())) }

// Bytes reads what Writer.Bytes wrote, without copying it.
func (r *Reader) Bytes() []byte { return r.take(r.Count()) }

// Text reads what Writer.Text wrote.
func (r *Reader) Text() string { return string(r.Bytes()) }

// AtEnd reports whether all has been read.
func (r *Reader) AtEnd() bool { return r.at == len(r.data) }

// Rest returns all that has not been read, without copying it.
func (r *Reader) Rest() []byte { return r.take(len(r.data) - r.at) }

func (r *Reader) take(n int) []byte {
	if n > len(r.data)-r.at {
		r.Fail()
		return nil
	}
	r.at += n
	return r.data[r.at-n : r.at : r.at]
}
