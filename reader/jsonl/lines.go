package jsonl

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"

	"clew/reader/parallel"
	"clew/thread"
)

// Limits on one record. Past either, it is skipped and reported.
const (
	MaxLine  = 1 << 30
	MaxDepth = 10_000
)

const (
	// bufferSize keeps what was just read in the processor's second-level cache while it is scanned.
	bufferSize = 256 << 10
	// peekSize is the first read of a caller who probably wants only a few records.
	peekSize = 8 << 10
	// wideSize holds nearly every line that has an image in it, and most documents that are one line.
	wideSize  = 2 << 20
	endOfFile = math.MaxInt64
)

var (
	buffers     parallel.Spares[[bufferSize]byte]
	wideBuffers parallel.Spares[[wideSize]byte]
)

// A lineReader hands out the lines that start within a range of a file, many at a time.
type lineReader struct {
	file     *File
	next     int64 // offset of the first line not yet handed out
	end      int64
	readSize int // doubles with each read, up to maxRead
	maxRead  int
	buffer   []byte
	held     []byte // bytes from next on that have been read already
	pooled   *[bufferSize]byte
	wide     *[wideSize]byte
	// stopped is the error that ended a packed stream early.
	stopped error
	// offers makes read return errFullBuffer once for each long line; offered is past the start of the latest.
	offersLongLines bool
	offered         int64
}

func newLineReader(f *File, from, to int64, firstRead, maxRead int) *lineReader {
	pooled := buffers.Get()
	return &lineReader{
		file: f, next: from, end: to,
		readSize: min(firstRead, maxRead), maxRead: maxRead, buffer: pooled[:maxRead], pooled: pooled,
	}
}

func (r *lineReader) release() {
	buffers.Put(r.pooled)
	if r.wide != nil {
		wideBuffers.Put(r.wide)
	}
}

// errLongLine says that one line was passed over.
var errLongLine = errors.New("line too long")

// read returns whole lines, valid until the next call, and the offset of the first. Only the last
// line of the file lacks its newline. After that it returns io.EOF.
func (r *lineReader) read(ctx context.Context) (lines []byte, offset int64, err error) {
	for r.next < r.end {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		if r.offersLongLines && len(r.held) >= r.maxRead && r.offered <= r.next {
			r.offered = r.next + 1
			return nil, 0, errFullBuffer
		}
		held := copy(r.buffer, r.held)
		if held == len(r.buffer) {
			if err := r.growForLine(ctx); err != nil {
				return nil, 0, err
			}
		}
		want := min(len(r.buffer)-held, r.readSize)
		// Past the range only the end of one line is wanted, which is as a rule near.
		if left := r.end - r.next - int64(held); left < int64(want) {
			want = min(want, int(max(left, -left))+peekSize)
		}
		r.readSize = min(2*r.readSize, r.maxRead)
		n, atEnd, err := r.readAt(r.buffer[held:held+want], r.next+int64(held))
		if err != nil {
			return nil, 0, err
		}
		data := r.buffer[:held+n]
		cut := len(data)
		if !atEnd {
			cut = lastNewline(data[held:]) + 1
			if cut > 0 {
				cut += held
			}
		}
		if owned := r.end - r.next; owned < int64(cut) {
			if i := bytes.IndexByte(data[owned-1:cut], '\n'); i >= 0 {
				cut = int(owned) + i
			}
		}
		offset, r.held = r.next, data[cut:]
		r.next += int64(cut)
		if atEnd {
			r.end = r.next
		}
		if cut > 0 {
			return data[:cut], offset, nil
		}
	}
	return nil, 0, io.EOF
}

// lastNewline is bytes.LastIndexByte, which has no vector version, at the speed of bytes.IndexByte.
func lastNewline(text []byte) int {
	const block = 1 << 10
	for len(text) > block && bytes.IndexByte(text[len(text)-block:], '\n') < 0 {
		text = text[:len(text)-block]
	}
	return bytes.LastIndexByte(text, '\n')
}

// growForLine makes room for the line that fills the buffer. If a wide buffer is too small, it
// measures the line first, so that it allocates once, and nothing for a line past the limit.
func (r *lineReader) growForLine(ctx context.Context) error {
	if r.wide == nil {
		r.wide = wideBuffers.Get()
		r.buffer, r.held = r.wide[:], r.wide[:copy(r.wide[:], r.buffer)]
		return nil
	}
	lineEnd, err := r.lineEnd(ctx, r.next+int64(len(r.buffer)), endOfFile)
	if err != nil {
		return err
	}
	if lineEnd-r.next > MaxLine {
		r.next, r.held = lineEnd, nil
		return errLongLine
	}
	thread.MakeRoom(int(lineEnd - r.next))
	grown := make([]byte, int(lineEnd-r.next)+1)
	copy(grown, r.buffer)
	r.buffer, r.held = grown, grown[:len(r.buffer)]
	return nil
}

// lineEnd returns the offset after the first newline at or after from, or the end of the file.
// It gives up once it is past limit.
func (r *lineReader) lineEnd(ctx context.Context, from, limit int64) (int64, error) {
	scratch := buffers.Get()
	defer buffers.Put(scratch)
	for size := peekSize; from < limit && ctx.Err() == nil; size = min(2*size, bufferSize) {
		n, atEnd, err := r.readAt(scratch[:size], from)
		if i := bytes.IndexByte(scratch[:n], '\n'); i >= 0 {
			return from + int64(i) + 1, nil
		}
		from += int64(n)
		if atEnd || err != nil {
			return from, err
		}
	}
	return from, ctx.Err()
}

// skipPartialLine moves to the first line that starts within the range.
func (r *lineReader) skipPartialLine(ctx context.Context) (err error) {
	if r.next > 0 {
		r.next, err = r.lineEnd(ctx, r.next-1, r.end)
	}
	return err
}

func (r *lineReader) readAt(p []byte, offset int64) (n int, atEnd bool, err error) {
	n, err = r.file.ReadAt(p, offset)
	switch {
	case err == nil || err == io.EOF:
		return n, err != nil, nil
	case errors.Is(err, errUnpack):
		r.stopped = err
		return n, true, nil
	}
	return 0, false, &fs.PathError{Op: "read", Path: r.file.Path, Err: err}
}
