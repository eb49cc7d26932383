package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

const (
	// keptWindow is how much of a packed file stays in memory, so that a call and its result, or
	// a run of events read backwards, do not each start the stream again.
	keptWindow = 8 << 20
	unpackStep = 128 << 10
	// A packed file may expand to maxExpansion times its size, and to MaxLine in any case.
	maxExpansion  = 1000
	maxZstdWindow = 128 << 20
)

// errUnpack marks a packed stream that ends in damage. What came before it is good.
var errUnpack = errors.New("cannot unpack the rest")

// A codec turns stored bytes into UTF-8 text.
type codec func(io.Reader) (io.ReadCloser, error)

func codecFor(magic []byte) codec {
	switch {
	case bytes.HasPrefix(magic, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		return func(r io.Reader) (io.ReadCloser, error) {
			decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		}
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case bytes.HasPrefix(magic, []byte{0xff, 0xfe}), bytes.HasPrefix(magic, []byte{0xfe, 0xff}):
		return func(r io.Reader) (io.ReadCloser, error) {
			return io.NopCloser(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(r)), nil
		}
	}
	return nil
}

// An unpacker gives random access to a stream by keeping its latest bytes, and by starting it
// again for earlier ones.
type unpacker struct {
	stored *io.SectionReader
	codec  codec
	stream io.ReadCloser
	window []byte
	start  int64 // offset of window[0]
	err    error // why the stream ended
}

func (u *unpacker) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < u.start || u.stream == nil && u.err == nil {
		u.restart()
	}
	for n < len(p) {
		switch at := offset + int64(n) - u.start; {
		case at < int64(len(u.window)):
			n += copy(p[n:], u.window[at:])
		case u.err != nil:
			return n, u.err
		default:
			u.advance()
		}
	}
	return n, nil
}

// length unpacks to the end and returns the number of good bytes.
func (u *unpacker) length() int64 { return u.lengthUpTo(endOfFile) }

// lengthUpTo is length that stops soon after it has passed a limit.
func (u *unpacker) lengthUpTo(limit int64) int64 {
	if u.stream == nil && u.err == nil {
		u.restart()
	}
	for u.err == nil && u.start <= limit {
		u.advance()
	}
	return u.start + int64(len(u.window))
}

func (u *unpacker) restart() {
	u.stop()
	u.window, u.start, u.err = u.window[:0], 0, nil
	stream, err := u.codec(io.NewSectionReader(u.stored, 0, u.stored.Size()))
	if err != nil {
		u.err = fmt.Errorf("%w: %w", errUnpack, err)
		return
	}
	u.stream = stream
}

func (u *unpacker) advance() {
	if len(u.window) >= keptWindow {
		dropped := len(u.window) - keptWindow/2
		u.window, u.start = u.window[:copy(u.window, u.window[dropped:])], u.start+int64(dropped)
	}
	held := len(u.window)
	if cap(u.window) < held+unpackStep {
		u.window = append(make([]byte, 0, min(4*held, keptWindow)+unpackStep), u.window...)
	}
	n, err := u.stream.Read(u.window[held : held+unpackStep])
	u.window = u.window[:held+n]
	switch limit := max(u.stored.Size()*maxExpansion, MaxLine); {
	case err == io.EOF:
		u.err = err
	case err != nil:
		u.err = fmt.Errorf("%w: %w", errUnpack, err)
	case u.start > limit:
		u.err = fmt.Errorf("%w: it expands past the limit of %d MiB", errUnpack, limit>>20)
	}
}

func (u *unpacker) stop() {
	if u.stream != nil {
		_ = u.stream.Close()
		u.stream = nil
	}
}
