package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// partSize is the share of a large file that one worker takes at a time.
const partSize = 1 << 20

// Tuning picks among ways of scanning that all give one answer. The zero value is the fastest.
type Tuning struct {
	Workers    int  // at most; 0 is one for each core
	BufferSize int  // of one read, at most 256 KiB
	PartSize   int  // of one worker's share
	Portable   bool // no vector instructions
}

// Options says what to scan and how. The zero value scans the whole file.
type Options struct {
	// From and To limit the scan to the lines that start in that range; a To of 0 is the end.
	// Lines are numbered from the first of them.
	From, To int64
	// Filter sets Record.Screened.
	Filter Prefilter
	// Hollow names keys, at any depth, whose values the visitor does not look into and Filter need
	// not see. On a long line their insides may be missing. Spans and Pieces are those of the file.
	Hollow []string
	Tuning Tuning
}

// Each visits records in order until visit returns false. It begins with small reads, so it suits
// a file's head as well as its whole.
func (f *File) Each(ctx context.Context, options Options, visit func(*Record) bool) (Report, error) {
	return f.scan(ctx, options, peekSize, visit)
}

func (f *File) scan(ctx context.Context, options Options, firstRead int, visit func(*Record) bool) (Report, error) {
	reader := newLineReader(f, options.From, cmp.Or(options.To, endOfFile), firstRead, min(cmp.Or(options.Tuning.BufferSize, bufferSize), bufferSize))
	defer reader.release()
	reader.offers = len(options.Hollow) > 0
	s := newSplitter(options, visit)
	defer s.release()
	if err := reader.skipPartialLine(ctx); err != nil {
		return Report{}, err
	}
	for {
		switch lines, offset, err := reader.read(ctx); {
		case err == errFullBuffer:
			if !s.hollowLine(ctx, reader) {
				return s.report, nil
			}
		case err == errLongLine:
			s.report.Lines++
			s.report.OverLimit++
		case err == io.EOF:
			s.report.Stopped = reader.stopped
			return s.report, nil
		case err != nil || !s.split(lines, offset):
			return s.report, err
		}
	}
}

// An Item is what a skeleton keeps of a record, or of one part of it.
type Item[T any] struct {
	Span  Span
	Value T
}

// Items collects the items of one part of a file.
type Items[T any] struct {
	items  []Item[T]
	record *Record
}

// Add keeps an item for the record being visited.
func (c *Items[T]) Add(value T) { c.items = append(c.items, Item[T]{c.record.Span, value}) }

// Skeleton visits every record and returns, in file order, the items that visit adds. A large file
// is scanned in parts on all cores, so visit judges each record alone and may run concurrently.
func Skeleton[T any](ctx context.Context, f *File, options Options, visit func(*Record, *Items[T])) ([]Item[T], Report, error) {
	type part struct {
		items  []Item[T]
		report Report
		err    error
	}
	size, end := int64(cmp.Or(options.Tuning.PartSize, partSize)), cmp.Or(options.To, endOfFile)
	workers, count := cmp.Or(options.Tuning.Workers, runtime.GOMAXPROCS(0)), 1
	if !f.Packed() && workers > 1 {
		count = max(1, int((min(end, f.Size)-options.From)/size))
	}
	parts := make([]part, count)
	var taken atomic.Int64
	work := func() {
		var collected Items[T]
		for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
			own := options
			if own.From += int64(i) * size; i < count-1 {
				own.To = own.From + size
			}
			parts[i].report, parts[i].err = f.scan(ctx, own, bufferSize, func(r *Record) bool {
				collected.record = r
				visit(r, &collected)
				return true
			})
			if parts[i].items = collected.items; count > 1 {
				parts[i].items, collected.items = slices.Clone(collected.items), collected.items[:0]
			}
		}
	}
	var others sync.WaitGroup
	for range min(workers, count) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()

	if count == 1 {
		return parts[0].items, parts[0].report, parts[0].err
	}
	total := 0
	for _, p := range parts {
		if total += len(p.items); p.err != nil {
			return nil, Report{}, p.err
		}
	}
	var report Report
	items := make([]Item[T], 0, total)
	for _, p := range parts {
		for i := range p.items {
			p.items[i].Span.Line += int32(report.Lines)
		}
		items = append(items, p.items...)
		report.Append(p.report)
	}
	return items, report, nil
}

// Backward visits records from the last to the first until visit returns false. Their line numbers
// are unknown and 0, and damage is passed over in silence.
func (f *File) Backward(ctx context.Context, visit func(*Record) bool) error {
	end := f.Size
	if f.Packed() {
		end = f.packed.length()
	}
	pooled := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(pooled)
	var onLine []Record // a damaged line may hold several
	s := newSplitter(Options{}, func(r *Record) bool {
		kept := *r
		if kept.Span.Line = 0; r.text[len(r.text)-1] != '\n' || int(r.Span.Length)+1 != len(r.text) {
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
		case end == before && size >= MaxLine:
			end = start // part of a line past the limit; its head then reads as a cut record
		case end == before || size < bufferSize:
			size *= 2
		}
	}
	return ctx.Err()
}
