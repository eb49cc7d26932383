package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"
)

// Tuning picks among ways of scanning that all give one answer. The zero value is the fastest.
type Tuning struct {
	Workers    int  // at most; 0 is one for each core
	BufferSize int  // of one read, at most 256 KiB
	WindowSize int  // of one mapping, which is then made however little is scanned
	PartSize   int  // of one worker's share
	Portable   bool // no vector instructions, and no mapping
}

// Options says what to scan and how. The zero value scans the whole file.
type Options struct {
	// From and To limit the scan to the lines that start in that range; a To of 0 is the end.
	// Lines are numbered from the first of them.
	From, To int64
	// Filter sets Record.CannotMatch.
	Filter Prefilter
	// SkipValues names keys, at any depth, whose values the visitor does not look into and Filter need
	// not see. On a long line their insides may be missing. Spans and Pieces are those of the file.
	SkipValues []string
	Tuning     Tuning
}

// Each visits records in order until visit returns false. It begins with small reads, so it suits
// a file's head as well as its whole.
func (f *File) Each(ctx context.Context, options Options, visit func(*Record) bool) (Report, error) {
	s := newSplitter(options, visit)
	defer s.release()
	_, err := s.read(ctx, f, options.From, cmp.Or(options.To, endOfFile), peekSize)
	return s.report, err
}

// scan is Each for a caller who wants all of the range.
func (f *File) scan(ctx context.Context, options Options, visit func(*Record) bool) (Report, error) {
	s := newSplitter(options, visit)
	defer s.release()
	err := f.useLines(ctx, options.From, cmp.Or(options.To, endOfFile), options.Tuning, lineUser{
		mapped: s.split,
		read:   func(from, to int64) (bool, error) { return s.read(ctx, f, from, to, bufferSize) },
	})
	return s.report, err
}

// read visits the records of the lines that start in a range of a file.
func (s *splitter) read(ctx context.Context, f *File, from, to int64, firstRead int) (more bool, err error) {
	maxRead := min(cmp.Or(s.options.Tuning.BufferSize, bufferSize), bufferSize)
	reader := newLineReader(f, from, to, firstRead, maxRead)
	defer reader.release()
	reader.offersLongLines = len(s.options.SkipValues) > 0
	if err := reader.skipPartialLine(ctx); err != nil {
		return false, err
	}
	for {
		switch lines, offset, err := reader.read(ctx); {
		case err == errFullBuffer:
			if !s.shortenLine(ctx, reader) {
				return false, nil
			}
		case err == errLongLine:
			s.report.Lines++
			s.report.OverLimit++
		case err == io.EOF:
			s.report.Stopped = reader.stopped
			return true, nil
		case err != nil || !s.split(lines, offset):
			return false, err
		}
	}
}

// Backward visits records from the last to the first until visit returns false. Their line numbers
// are unknown and 0, and damage is passed over in silence.
func (f *File) Backward(ctx context.Context, visit func(*Record) bool) error {
	end := f.Size
	if f.Packed() {
		end = f.packed.length()
	}
	pooled := buffers.Get()
	defer buffers.Put(pooled)
	var onLine []Record // a damaged line may hold several
	s := newSplitter(Options{}, func(r *Record) bool {
		kept := *r
		kept.Span.Line, kept.signs = 0, nil
		if r.text[len(r.text)-1] != '\n' || int(r.Span.Length)+1 != len(r.text) {
			kept.marks = slices.Clone(r.marks)
		}
		onLine = append(onLine, kept)
		return true
	})
	defer s.release()

	buffer := pooled[:]
	for size := int64(peekSize / 2); end > 0 && ctx.Err() == nil; {
		start := max(end-size, 0)
		if end-start > int64(len(buffer)) {
			buffer = make([]byte, end-start)
		}
		text := buffer[:end-start]
		if n, err := f.ReadAt(text, start); n < len(text) {
			if err == io.EOF {
				err = ErrChanged
			}
			return &fs.PathError{Op: "read", Path: f.Path, Err: err}
		}
		before := end
		for len(text) > 0 {
			lineStart := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
			if lineStart == 0 && start > 0 {
				break
			}
			onLine = onLine[:0]
			s.split(text[lineStart:], start+int64(lineStart))
			for i := len(onLine) - 1; i >= 0; i-- {
				if !visit(&onLine[i]) {
					return nil
				}
			}
			text, end = text[:lineStart], start+int64(lineStart)
		}
		switch {
		case end == before && size >= keptWindow:
			// The line is measured, so that it is allocated once, and not at all if it is past the limit.
			first, err := f.startOfLine(ctx, start, buffer)
			if err != nil {
				return err
			}
			size = end - first + 1
			if end-first > MaxLine {
				end, size = first, bufferSize
			}
		case end == before || size < bufferSize:
			size *= 2
		}
	}
	return ctx.Err()
}

// startOfLine returns the offset after the last newline before end, or 0. A packed file is searched
// from its start, since every step back would unpack it again.
func (f *File) startOfLine(ctx context.Context, end int64, scratch []byte) (start int64, err error) {
	step := int64(len(scratch))
	for done := int64(0); done < end && ctx.Err() == nil && (start == 0 || f.Packed()); done += step {
		text := scratch[:min(step, end-done)]
		at := done
		if !f.Packed() {
			at = end - done - int64(len(text))
		}
		if n, _ := f.ReadAt(text, at); n < len(text) {
			return 0, &fs.PathError{Op: "read", Path: f.Path, Err: ErrChanged}
		}
		if i := lastNewline(text); i >= 0 {
			start = at + int64(i) + 1
		}
	}
	return start, ctx.Err()
}

// EachIn is Each on the file at path.
func EachIn(ctx context.Context, path string, options Options, visit func(*Record) bool) (Report, error) {
	f, err := Open(path)
	if err != nil {
		return Report{}, err
	}
	defer f.Close()
	return f.Each(ctx, options, visit)
}
