package claude

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"clew/reader"
	"clew/reader/jsonl"
)

// A scanner turns records into items, on several cores at once.
type scanner struct {
	options reader.Options
	names   atomic.Pointer[nameTable]
	adding  sync.Mutex
	later   map[string]uint32 // the names that the table has no index for
}

// A nameTable numbers the names of tools and unknown records. Adding to it makes a new one.
type nameTable struct {
	names   []string
	indexes map[string]uint32 // of the first mostIndexed
}

// mostIndexed bounds the copying in a file that has a new name in every record.
const mostIndexed = 256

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
	s := &scanner{options: options, later: map[string]uint32{}}
	s.names.Store(&nameTable{indexes: map[string]uint32{}})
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
		take(&skeleton{items: part, names: s.names.Load().names, notes: notes}, expected)
	})
}

func (s *scanner) intern(name []byte) uint32 {
	if index, known := s.names.Load().indexes[string(name)]; known {
		return index
	}
	s.adding.Lock()
	defer s.adding.Unlock()
	table := *s.names.Load()
	if index, known := table.indexes[string(name)]; known {
		return index
	}
	if index, known := s.later[string(name)]; known {
		return index
	}
	index := uint32(len(table.names))
	table.names = append(table.names, string(name))
	if index < mostIndexed {
		table.indexes = maps.Clone(table.indexes)
		table.indexes[table.names[index]] = index
	} else {
		s.later[table.names[index]] = index
	}
	s.names.Store(&table)
	return index
}
