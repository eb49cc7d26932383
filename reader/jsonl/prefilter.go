package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"sync/atomic"

	"clew/reader/parallel"
)

// A Prefilter finds the lines of raw JSON or plain text in which a query may match. It is safe
// for concurrent use.
type Prefilter interface {
	// Index returns an offset within the first line of raw that may match, or -1.
	Index(raw []byte) int
}

// Narrowed returns a prefilter for those lines that filter accepts and that then pass a more expensive test.
// keeps is given a line with its newline, if it has one, and must be safe for concurrent use.
func Narrowed(filter Prefilter, keeps func(line []byte) bool) Prefilter {
	return &narrowed{filter, keeps}
}

type narrowed struct {
	wide  Prefilter
	keeps func(line []byte) bool
}

func (n *narrowed) Index(raw []byte) int {
	for from := 0; from < len(raw); {
		at := n.wide.Index(raw[from:])
		if at < 0 {
			break
		}
		at += from
		start := from + bytes.LastIndexByte(raw[from:at], '\n') + 1
		rest, _, _ := bytes.Cut(raw[at:], []byte("\n"))
		from = min(at+len(rest)+1, len(raw))
		if n.keeps(raw[start:from]) {
			return at
		}
	}
	return -1
}

// Contains reports whether filter accepts any line of a file. A line or a stream that cannot be
// read to its end is an error, since "no" would be a guess.
func Contains(ctx context.Context, path string, filter Prefilter) (bool, error) {
	f, err := Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	if f.Packed() || f.Size < filterPart*partsForAWorker {
		return f.contains(ctx, 0, endOfFile, filter)
	}
	return f.containsInParts(ctx, filterPart, filter)
}

const (
	// filterPart is how much of a file one worker filters at a time.
	filterPart = largestWindow
	// partsForAWorker keeps helpers for the files so large that the others might run out long before.
	partsForAWorker = 4
)

// containsInParts filters a plain file on several cores.
func (f *File) containsInParts(ctx context.Context, size int64, filter Prefilter) (bool, error) {
	var taken atomic.Int64
	var found atomic.Bool
	errs := make([]error, min(int64(parallel.WorkersFor(f.Size)), 1+f.Size/size/partsForAWorker))
	parallel.Each(len(errs), func(worker int) {
		for errs[worker] == nil && !found.Load() {
			from := taken.Add(size) - size
			if from >= f.Size {
				return
			}
			var here bool
			here, errs[worker] = f.contains(ctx, from, min(from+size, f.Size), filter)
			if here {
				found.Store(true)
			}
		}
	})
	return found.Load(), cmp.Or(errs...)
}

func (f *File) contains(ctx context.Context, from, to int64, filter Prefilter) (found bool, err error) {
	err = f.useLines(ctx, from, to, Tuning{}, lineUser{
		mapped: func(lines []byte, _ int64) bool {
			found = filter.Index(lines) >= 0
			return !found
		},
		read: func(from, to int64) (more bool, err error) {
			found, err = f.containsByReading(ctx, from, to, filter)
			return !found, err
		},
	})
	return found, err
}

func (f *File) containsByReading(ctx context.Context, from, to int64, filter Prefilter) (bool, error) {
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
