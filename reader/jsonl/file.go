// Package jsonl reads files of one JSON record to a line, fast and in spite of damage.
//
// A File is plain or packed. Its records are visited in order (Each), from the end (Backward), or
// in parallel to keep a few bytes of each (Skeleton), and fetched again by their Span. A Record
// comes with the positions of its brackets and colons, found with vector instructions, so that
// fields are reached without decoding the long strings between them.
//
// Damage costs only the damaged record: whole records beside NUL runs, cut records or each other
// are recovered, and the rest is counted in a Report.
package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

// ErrChanged says that a record is no longer where a scan found it.
var ErrChanged = errors.New("the file changed while it was being read; run the command again")

var errNotRegular = errors.New("not a regular file")

// A File is an open transcript. Offsets count unpacked bytes, and what is appended after Open is
// not seen. It is not safe for concurrent use.
type File struct {
	Path    string
	Size    int64 // on disk
	ModTime time.Time

	disk    diskFile
	content io.ReaderAt
	packed  *unpacker // nil for a plain file
	fetcher *splitter // nil until a record is fetched
}

type diskFile interface {
	io.ReaderAt
	io.Closer
}

// Open opens a regular file. Packing is told from its first bytes, not from its name.
func Open(path string) (*File, error) {
	disk, size, modified, err := openDisk(path)
	if err != nil {
		return nil, err
	}
	var magic [4]byte
	if _, err := disk.ReadAt(magic[:], 0); err != nil && err != io.EOF {
		_ = disk.Close()
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	f := &File{Path: path, Size: size, ModTime: modified, disk: disk}
	stored := io.NewSectionReader(disk, 0, f.Size)
	f.content = stored
	if codec := codecFor(magic[:]); codec != nil {
		f.packed = &unpacker{stored: stored, codec: codec}
		f.content = f.packed
	}
	return f, nil
}

// Close releases the file.
func (f *File) Close() error {
	if f.fetcher != nil {
		f.fetcher.release()
		f.fetcher = nil
	}
	if f.packed != nil {
		f.packed.stop()
	}
	if ahead, ok := f.content.(*readAhead); ok {
		f.content = ahead.from
		buffers.Put(ahead.buffer)
	}
	return f.disk.Close()
}

// Packed reports whether the file can only be streamed, so that reading backwards is expensive.
func (f *File) Packed() bool { return f.packed != nil }

// ReadAt reads unpacked bytes.
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.content.ReadAt(p, offset) }

// EndsLineAt reports whether the file is plain and has a newline just before an offset, so that
// what follows can be scanned apart.
func (f *File) EndsLineAt(offset int64) bool {
	var last [1]byte
	if !f.Packed() && offset > 0 {
		_, _ = f.ReadAt(last[:], offset-1)
	}
	return last[0] == '\n'
}

// A Span is the place of one record in its file. Line counts from 1.
type Span struct {
	Offset int64
	Length int32
	Line   int32
}

// Fetch reads the record at a span again.
func (f *File) Fetch(span Span) (gjson.Result, error) {
	raw := make([]byte, span.Length)
	n, err := f.ReadAt(raw, span.Offset)
	if n < len(raw) && err != io.EOF {
		return gjson.Result{}, &fs.PathError{Op: "read", Path: f.Path, Err: err}
	}
	if n < max(len(raw), 2) || raw[0] != '{' || raw[n-1] != '}' || bytes.IndexByte(raw, '\n') >= 0 {
		return gjson.Result{}, &fs.PathError{Op: "read", Path: f.Path, Err: ErrChanged}
	}
	return gjson.Parse(Borrow(raw)), nil
}

// ReadAll returns the whole of a file, unpacked and without a byte order mark. It is for formats
// that are one document, and for spilled output.
func ReadAll(path string) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	content, err := f.readAll(MaxLine)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return bytes.TrimPrefix(content, byteOrderMark), nil
}

// readAll learns the size first, so that a file past the limit is refused without taking memory.
// A packed file is unpacked twice for that, unless it fits the window that is kept.
func (f *File) readAll(limit int64) ([]byte, error) {
	size := f.Size
	if f.Packed() && size <= limit {
		size = f.packed.lengthUpTo(limit)
	}
	if size > limit {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for one document", limit>>20)
	}
	content := make([]byte, size+1) // the last byte meets the end, or the damage that stops a packed file
	n, err := f.ReadAt(content, 0)
	if err == io.EOF {
		err = nil
	}
	return content[:n], err
}

// packedSuffixes end the names of packed files.
var packedSuffixes = []string{".zst", ".gz"}

// PlainName returns a file's name without the suffix that packing added.
func PlainName(name string) string {
	for _, suffix := range packedSuffixes {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// PlainBase returns the PlainName of a path's last element.
func PlainBase(path string) string { return PlainName(filepath.Base(path)) }

// Stem is PlainBase without the extension.
func Stem(path string) string {
	name := PlainBase(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Locate returns the path under which a file exists, plain if it can be and else packed.
// One that is out of reach counts as found, so that reading it says what is wrong.
func Locate(plainPath string) (path string, found bool) {
	for _, suffix := range append([]string{""}, packedSuffixes...) {
		_, err := os.Stat(plainPath + suffix)
		outOfReach := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.EIO)
		if err == nil || outOfReach {
			return plainPath + suffix, true
		}
	}
	return plainPath, false
}
