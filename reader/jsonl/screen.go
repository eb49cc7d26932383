package jsonl

import (
	"context"
	"io"
	"io/fs"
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
	reader := newLineReader(f, 0, endOfFile, bufferSize, bufferSize)
	defer reader.release()
	for {
		lines, _, err := reader.read(ctx)
		switch {
		case err == io.EOF && reader.stopped == nil:
			return false, nil
		case err == io.EOF:
			return false, &fs.PathError{Op: "read", Path: path, Err: reader.stopped}
		case err == errLongLine:
			return true, nil // the scan that follows reports it
		case err != nil:
			return false, err
		case filter.Index(lines) >= 0:
			return true, nil
		}
	}
}
