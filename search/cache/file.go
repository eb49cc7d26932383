package cache

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"syscall"

	"github.com/edsrzf/mmap-go"
)

// A file is the cache as it stood when it was mapped. It is safe for concurrent use.
type file struct {
	root
	byName map[uint64]*row
	end    int64 // of the root; what follows was never committed
	mapped mmap.MMap
	disk   interface {
		io.ReaderAt
		io.Closer
	}
}

// mapFile fails with fs.ErrNotExist, errOutdated, errDamaged, or the system's reason.
func mapFile(path string, rulesID uint64) (_ *file, err error) {
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	disk, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	f := &file{disk: disk}
	defer func() {
		if err != nil {
			f.close()
		}
	}()
	// The header is read before the file is mapped, so that its root lies within the mapping.
	header := make([]byte, headerSize)
	if _, err := disk.ReadAt(header, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	at, err := decodeHeader(header, rulesID)
	if err != nil {
		return nil, err
	}
	f.end = at.end()
	f.mapped, err = mmap.Map(disk, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	data, err := f.read(at)
	if err == nil {
		f.root, err = decodeRoot(data)
	}
	if err != nil {
		return nil, err
	}
	f.byName = make(map[uint64]*row, len(f.rows))
	for i := range f.rows {
		f.byName[f.rows[i].name] = &f.rows[i]
	}
	return f, nil
}

func (f *file) close() {
	if f == nil {
		return
	}
	_ = f.disk.Close()
	if f.mapped != nil {
		_ = f.mapped.Unmap()
	}
}

// read returns a checked copy of a blob.
func (f *file) read(b blob) ([]byte, error) {
	data, err := f.copy(b.offset, b.length)
	if err == nil && crc32.ChecksumIEEE(data) != b.sum {
		return nil, errDamaged
	}
	return data, err
}

// readIn returns a checked copy of a blob in a session's region. These are small and far apart, so
// through the mapping each would make many times its size resident.
func (f *file) readIn(s *row, b blob) ([]byte, error) {
	if b.length < 0 || b.length > s.regionSize {
		return nil, errDamaged
	}
	data := make([]byte, b.length)
	if n, _ := f.disk.ReadAt(data, s.region+b.offset); n < len(data) || crc32.ChecksumIEEE(data) != b.sum {
		return nil, errDamaged
	}
	return data, nil
}

// copy is all that touches the mapping, which faults if the file has been cut since.
func (f *file) copy(offset, length int64) (data []byte, err error) {
	if offset < 0 || length < 0 || length > int64(len(f.mapped))-offset {
		return nil, errDamaged
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			data, err = nil, errDamaged
		}
	}()
	return append(data, f.mapped[offset:offset+length]...), nil
}

// An appender writes blobs one after another. After a failure it writes nothing more.
type appender struct {
	to     io.Writer
	offset int64
	err    error
}

func (a *appender) add(data []byte) blob {
	b := blob{a.offset, int64(len(data)), crc32.ChecksumIEEE(data)}
	a.offset += b.length
	if a.err == nil {
		_, a.err = a.to.Write(data)
	}
	return b
}
