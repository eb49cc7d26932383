package jsonl

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Prefilter finds the lines of raw JSON or plain text in which a query may match. It is safe
// for concurrent use.
type Prefilter interface {
	// Index returns an offset within the first line of raw that may match, or -1.
	Index(raw []byte) int
}

// Contains reports whether filter accepts any line of a file. A line or a stream that cannot be
// read to its end is an error, since "no" would be a guess.
func Contains(ctx context.Context, path string, filter Prefilter) (bool, error) {
	f, err := Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	if f.Packed() || f.Size < 2*screenPart {
		return f.contains(ctx, 0, endOfFile, filter)
	}
	return f.containsInParts(ctx, screenPart, filter)
}

// screenPart is the share of a large file that one worker screens at a time. Were one worker to
// screen it all, the others might run out of files long before.
const screenPart = 4 << 20

func (f *File) containsInParts(ctx context.Context, size int64, filter Prefilter) (bool, error) {
	var taken atomic.Int64
	var found atomic.Bool
	var workers sync.WaitGroup
	errs := make([]error, runtime.GOMAXPROCS(0))
	for i := range errs {
		workers.Go(func() {
			for to := taken.Add(size); to-size < f.Size && !found.Load() && errs[i] == nil; to = taken.Add(size) {
				var here bool
				if here, errs[i] = f.contains(ctx, to-size, to, filter); here {
					found.Store(true)
				}
			}
		})
	}
	workers.Wait()
	return found.Load(), cmp.Or(errs...)
}

func (f *File) contains(ctx context.Context, from, to int64, filter Prefilter) (bool, error) {
	reader := newLineReader(f, from, to, bufferSize, bufferSize)
	defer reader.release()
	if err := reader.skipPartialLine(ctx); err != nil {
		return false, err
	}
	for {
		lines, _, err := reader.read(ctx)
		switch {
		case err == io.EOF && reader.stopped == nil:
			return false, nil
		case err == io.EOF:
			return false, &fs.PathError{Op: "read", Path: f.Path, Err: reader.stopped}
		case err == errLongLine:
			return true, nil // the scan that follows reports it
		case err != nil:
			return false, err
		case filter.Index(lines) >= 0:
			return true, nil
		}
	}
}
