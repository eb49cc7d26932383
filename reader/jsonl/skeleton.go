package jsonl

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"

	"clew/reader/parallel"
)

// The share of a file that one worker takes at a time. Each cut costs a second reading of the line
// that it falls in, and the last part leaves the other workers idle.
const (
	leastPart       = 1 << 20
	largestPart     = 3 << 20
	turnsForAWorker = 16
)

// An Item is what a skeleton keeps of a record, or of one part of it.
type Item[T any] struct {
	Span  Span
	Value T
}

// Items collects the items of one part of a file.
type Items[T any] struct {
	// Notes is for the visitor to append to. Stream passes it on with the items.
	Notes  []byte
	items  []Item[T]
	record *Record
}

// Add keeps an item for the record being visited.
func (c *Items[T]) Add(value T) { c.items = append(c.items, Item[T]{c.record.Span, value}) }

// Skeleton visits every record and returns, in file order, the items that visit adds. A large file
// is scanned in parts on all cores, so visit judges each record alone and may run concurrently.
func Skeleton[T any](
	ctx context.Context, f *File, options Options, visit func(*Record, *Items[T]),
) ([]Item[T], Report, error) {
	var all []Item[T]
	report, err := Stream(ctx, f, options, visit, func(items []Item[T], _ []byte, expected int) {
		if len(all)+len(items) > cap(all) {
			all = slices.Grow(all, expected-len(all))
		}
		all = append(all, items...)
	})
	return all, report, err
}

// Stream is Skeleton for a caller who takes the items as they come, so that its own work overlaps
// the scan. take is called for one part after another, with items that last only for the call, and
// with a guess at how many there will be in all.
func Stream[T any](
	ctx context.Context, f *File, options Options,
	visit func(*Record, *Items[T]), take func(items []Item[T], notes []byte, expected int),
) (Report, error) {
	length := min(cmp.Or(options.To, endOfFile), f.Size) - options.From
	workers, count := cmp.Or(options.Tuning.Workers, parallel.WorkersFor(length)), 1
	s := &stream[T]{file: f, options: options, visit: visit, take: take, spares: sparePartsOf[T]()}
	s.size = int64(options.Tuning.PartSize)
	if s.size == 0 {
		s.size = min(max(length/int64(turnsForAWorker*workers), leastPart), largestPart)
	}
	if !f.Packed() && workers > 1 {
		count = max(1, int((length+s.size-1)/s.size)) // a short last part, and not a long one
	}
	s.parts = make([]*part[T], count)
	parallel.Each(min(workers, count), func(worker int) { s.work(ctx, worker == 0) })
	s.takeDue()
	return s.report, s.err
}

type stream[T any] struct {
	file    *File
	options Options
	visit   func(*Record, *Items[T])
	take    func([]Item[T], []byte, int)
	size    int64
	spares  *parallel.Spares[part[T]]
	// Of the parts taken. Only the worker who takes touches them.
	report      Report
	items, next int

	mutex   sync.Mutex
	parts   []*part[T] // those that are scanned and not yet taken
	started int
	err     error
}

type part[T any] struct {
	Items[T]
	report Report
}

// mostSpareItems keeps a part that held a whole packed file from being kept.
const mostSpareItems = 16 << 10

var spareParts sync.Map // by the type of their items

func sparePartsOf[T any]() *parallel.Spares[part[T]] {
	spares, _ := spareParts.LoadOrStore(reflect.TypeFor[T](), new(parallel.Spares[part[T]]))
	return spares.(*parallel.Spares[part[T]])
}

// work scans parts. One worker also takes them all, so that what take builds stays in one processor's cache.
func (s *stream[T]) work(ctx context.Context, takes bool) {
	for i, p := s.start(); p != nil; i, p = s.start() {
		own := s.options
		own.From += int64(i) * s.size
		if i < len(s.parts)-1 {
			own.To = own.From + s.size
		}
		var err error
		p.report, err = s.file.scan(ctx, own, func(r *Record) bool {
			p.record = r
			s.visit(r, &p.Items)
			return true
		})
		s.finish(i, p, err)
		if takes {
			s.takeDue()
		}
	}
}

// takeDue passes on the parts that are next in order and have been scanned, and frees them.
func (s *stream[T]) takeDue() {
	for p := s.due(); p != nil; p = s.due() {
		for j := range p.items {
			p.items[j].Span.Line += int32(s.report.Lines)
		}
		s.report.Append(p.report)
		s.items += len(p.items)
		s.take(p.items, p.Notes, s.expected())
		if cap(p.items) <= mostSpareItems && cap(p.Notes) <= largestPart {
			p.record = nil
			s.spares.Put(p)
		}
		s.next++
	}
}

// expected guesses from the parts taken so far. It errs a little on the high side, and does not
// look far ahead, since room that is not needed still brings the collector nearer.
func (s *stream[T]) expected() int {
	const mostAhead = 128
	taken := s.next + 1
	if taken == len(s.parts) {
		return s.items
	}
	return s.items * min(len(s.parts)+len(s.parts)/4, mostAhead*taken) / taken
}

// start returns the next part to scan, or nil.
func (s *stream[T]) start() (int, *part[T]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.started == len(s.parts) || s.err != nil {
		return 0, nil
	}
	p := s.spares.Get()
	p.items, p.Notes = p.items[:0], p.Notes[:0]
	s.started++
	return s.started - 1, p
}

func (s *stream[T]) finish(i int, p *part[T], err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.parts[i], s.err = p, cmp.Or(s.err, err)
}

// due removes and returns the next part in order, or nil if it is not there.
func (s *stream[T]) due() (p *part[T]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err == nil && s.next < len(s.parts) {
		p, s.parts[s.next] = s.parts[s.next], nil
	}
	return p
}
