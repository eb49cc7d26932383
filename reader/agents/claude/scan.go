package claude

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"clew/reader"
	"clew/reader/jsonl"
)

// A scanner turns records into items, on several cores at once.
type scanner struct {
	options reader.Options
	mutex   sync.Mutex
	names   []string // of tools and unknown records
	indexes map[string]uint32
	// first repeats the first names, of which so many have been published.
	first     [16]string
	published atomic.Uint32
}

func scanFile(ctx context.Context, f *jsonl.File, options reader.Options) (*skeleton, error) {
	return scanFrom(ctx, f, 0, nil, options)
}

// scanFrom scans the lines from an offset on, given the names that those before it hold.
func scanFrom(ctx context.Context, f *jsonl.File, from int64, names []string, options reader.Options) (*skeleton, error) {
	whole := &skeleton{names: names}
	var err error
	whole.report, err = newScanner(names, options).stream(ctx, f, from, func(part *skeleton, expected int) {
		if len(whole.items)+len(part.items) > cap(whole.items) {
			whole.items = slices.Grow(whole.items, expected-len(whole.items))
		}
		whole.items, whole.notes = append(whole.items, part.items...), append(whole.notes, part.notes...)
		whole.names = part.names
	})
	return whole, err
}

func newScanner(names []string, options reader.Options) *scanner {
	s := &scanner{options: options, indexes: map[string]uint32{}}
	for _, name := range names {
		s.intern([]byte(name))
	}
	return s
}

// stream passes on the skeleton of the lines from an offset on, in parts that last only for the call.
func (s *scanner) stream(ctx context.Context, f *jsonl.File, from int64, take takeFunc) (jsonl.Report, error) {
	scan := jsonl.Options{From: from, Tuning: s.options.Tuning}
	if !s.options.DefaultFieldsOnly {
		scan.Filter = s.options.Filter
	}
	return jsonl.Stream(ctx, f, scan, s.visit, func(part items, notes []byte, expected int) {
		s.mutex.Lock()
		names := s.names
		s.mutex.Unlock()
		take(&skeleton{items: part, names: names, notes: notes}, expected)
	})
}

// intern returns the number of a name. The first few are found without a lock, which workers would contend for.
func (s *scanner) intern(name []byte) uint32 {
	for index := range s.published.Load() {
		if s.first[index] == string(name) {
			return index
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	index, known := s.indexes[string(name)]
	if !known {
		index, s.names = uint32(len(s.names)), append(s.names, string(name))
		s.indexes[s.names[index]] = index
		if int(index) < len(s.first) {
			s.first[index] = s.names[index]
			s.published.Store(index + 1)
		}
	}
	return index
}
