package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"runtime/debug"

	"clew/reader/parallel"
)

// A long stretch of a plain file that is in the page cache is scanned where it lies, through a mapping.
// That spares the kernel's copy, and lets the processor fetch the next bytes while it works on these.

const (
	// leastMapped is the length from which mapping and unmapping cost less than copying.
	leastMapped = 512 << 10
	// largestWindow bounds what one worker has mapped, which counts as the memory of the process.
	largestWindow = 3 << 20
	// overhang is how far past its window a line may end. A longer one is read.
	overhang = 2 << 20
	// mostMappingWorkers is low since each unmapping interrupts all the other workers.
	mostMappingWorkers = 4
)

// A lineUser takes the lines that start in a range of a file, in one of two ways. Each reports whether to go on.
type lineUser struct {
	mapped func(lines []byte, offset int64) (more bool) // the lines last only for the call
	read   func(from, to int64) (more bool, err error)
}

func (t Tuning) maps(length int64) bool {
	isWorthIt := length >= leastMapped && parallel.Workers() <= mostMappingWorkers && t.BufferSize == 0
	return !t.Portable && (isWorthIt || t.WindowSize > 0)
}

// useLines passes the lines that start in a range to user, window by window if they can be mapped.
func (f *File) useLines(ctx context.Context, from, to int64, tuning Tuning, user lineUser) error {
	length := min(to, f.Size) - from
	if !canMap || f.Packed() || !tuning.maps(length) {
		_, err := user.read(from, to)
		return err
	}
	largest := int64(cmp.Or(tuning.WindowSize, largestWindow))
	for windows := (length + largest - 1) / largest; windows > 0; windows-- {
		end := from + length/windows
		more, err := f.useWindow(from, end, user)
		if err = cmp.Or(err, ctx.Err()); err != nil || !more {
			return err
		}
		from, length = end, length-(end-from)
	}
	return nil
}

func (f *File) useWindow(from, to int64, user lineUser) (more bool, err error) {
	before := max(from-1, 0) // it tells whether a line starts at from
	text, unmap := f.mapIfCached(before, to, min(to+overhang, f.Size))
	if text == nil {
		return user.read(from, to)
	}
	defer unmap()
	var start, end int
	var lastLineEnds bool
	wasCut := panics(func() {
		touch(text[:to-before])
		start, end, lastLineEnds = wholeLines(text, int(from-before), int(to-before))
	})
	fileEnds := before+int64(len(text)) == f.Size
	if wasCut || !lastLineEnds && !fileEnds {
		return user.read(from, to)
	}
	if panics(func() { more = user.mapped(text[start:end], before+int64(start)) }) {
		_, _ = user.read(from, to) // a fault of our own is raised again here, and not taken for a change
		return false, &fs.PathError{Op: "read", Path: f.Path, Err: ErrChanged}
	}
	return more, nil
}

// wholeLines returns the bounds of the lines that start in [from, to), and whether the last of them ends.
func wholeLines(text []byte, from, to int) (start, end int, ends bool) {
	if from > 0 {
		i := bytes.IndexByte(text[from-1:to], '\n')
		if i < 0 {
			return to, to, true
		}
		start = from + i
	}
	if i := bytes.IndexByte(text[to-1:], '\n'); i >= 0 {
		return start, to + i, true
	}
	return start, len(text), false
}

// touch makes the kernel map all of text, since a prefetch does not.
//
//go:noinline
func touch(text []byte) (sum byte) {
	const mappedAtOnce = 64 << 10
	for at := 0; at < len(text); at += mappedAtOnce {
		sum += text[at]
	}
	return sum
}

// panics reports whether use does, as at a page that is gone since the file was cut short, or at
// bytes that were overwritten while it looked at them.
func panics(use func()) (panicked bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { panicked = recover() != nil }()
	use()
	return false
}
