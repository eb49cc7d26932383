//go:build unix

package jsonl

import (
	"io"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// A descriptor is an open file without the upkeep of an os.File, which costs as much as the few
// reads that a listing makes of each of thousands.
type descriptor struct{ fd int }

func openUnchecked(path string) (*descriptor, error) {
	for {
		// Without O_NONBLOCK, opening a named pipe waits for a writer.
		switch fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC|unix.O_NOCTTY, 0); {
		case err == nil:
			return &descriptor{fd}, nil
		case err != unix.EINTR:
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

func openDisk(path string) (file diskFile, size int64, modified time.Time, err error) {
	d, err := openUnchecked(path)
	if err != nil {
		return nil, 0, modified, err
	}
	var stat unix.Stat_t
	err = unix.Fstat(d.fd, &stat)
	if err == nil && stat.Mode&unix.S_IFMT != unix.S_IFREG {
		err = errNotRegular
	}
	if err != nil {
		_ = d.Close()
		return nil, 0, modified, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return d, stat.Size, time.Unix(stat.Mtim.Unix()), nil
}

func (d *descriptor) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		switch read, err := pread(d.fd, p[n:], offset+int64(n)); {
		case err == unix.EINTR:
		case err != nil:
			return n, err
		case read == 0:
			return n, io.EOF
		default:
			n += read
		}
	}
	return n, nil
}

// Close may be called again: the number is forgotten, since it may by then be another file's.
func (d *descriptor) Close() error {
	fd := d.fd
	d.fd = -1
	if fd < 0 {
		return nil
	}
	return unix.Close(fd)
}
