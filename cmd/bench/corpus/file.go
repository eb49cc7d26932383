package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// lines writes the lines of a transcript. An error is kept until the flush.
type lines struct {
	w       *bufio.Writer
	bytes   int
	longest int
	at      time.Time // of the latest record
}

func (l *lines) line(format string, args ...any) {
	n, _ := fmt.Fprintf(l.w, format+"\n", args...)
	l.bytes, l.longest = l.bytes+n, max(l.longest, n)
}

// writeTo sends to w the lines that body writes.
func (l *lines) writeTo(w io.Writer, body func()) error {
	l.w = bufio.NewWriterSize(w, 64<<10)
	body()
	return l.w.Flush()
}

// create makes a file of the lines that body writes, dated by its last record. A file appears only
// when it is whole, so one that an earlier run made is kept, and only checked for its size.
func (l *lines) create(path string, body func()) error {
	if info, err := os.Stat(path); err == nil {
		if err := l.writeTo(io.Discard, body); err != nil || info.Size() == int64(l.bytes) {
			return err
		}
		return fmt.Errorf("%s was made with another seed, scale or Go release: use an empty folder", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	if err := errors.Join(l.writeTo(f, body), f.Close(), os.Chtimes(f.Name(), l.at, l.at)); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
