package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"clew/reader/parallel"
)

// A Prefilter finds the lines of raw JSON or plain text in which a query may match. It is safe
// for concurrent use.
type Prefilter interface {
	// Index returns an offset within the first line of raw that may match, or -1.
	Index(raw []byte) int
}

// Narrowed returns a prefilter for those lines that filter accepts and that then pass a dearer test.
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
		if from = min(at+len(rest)+1, len(raw)); n.keeps(raw[start:from]) {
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
	if f.Packed() || f.Size < screenPart*partsForAWorker {
		return f.contains(ctx, 0, endOfFile, filter)
	}
	return f.containsInParts(ctx, screenPart, filter)
}

const (
	// screenPart is how much of a file one worker screens at a time.
	screenPart = 4 << 20
	// partsForAWorker keeps helpers for the files so large that the others might run out long before.
	partsForAWorker = 4
)

// containsInParts screens a plain file on several cores. Reading into a buffer that stays in the
// processor's cache costs less than mapping the file does.
func (f *File) containsInParts(ctx context.Context, size int64, filter Prefilter) (bool, error) {
	var taken atomic.Int64
	var found atomic.Bool
	work := func() (err error) {
		for from := taken.Add(size) - size; from < f.Size && !found.Load() && err == nil; from = taken.Add(size) - size {
			var here bool
			if here, err = f.contains(ctx, from, min(from+size, f.Size), filter); here {
				found.Store(true)
			}
		}
		return err
	}
	errs := make([]error, min(int64(parallel.Workers()), 1+f.Size/size/partsForAWorker))
	var others sync.WaitGroup
	for i := 1; i < len(errs); i++ {
		others.Go(func() { errs[i] = work() })
	}
	errs[0] = work()
	others.Wait()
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
