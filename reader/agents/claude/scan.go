package claude

import (
	"context"
	"sync"

	"clew/reader"
	"clew/reader/jsonl"
)

// A scanner turns records into items, on several cores at once.
type scanner struct {
	mutex   sync.RWMutex
	indexes map[string]uint32
	skeleton
}

func scanFile(ctx context.Context, f *jsonl.File, options reader.Options) (*skeleton, error) {
	return scanFrom(ctx, f, 0, nil, options)
}

// scanFrom scans the lines from an offset on, given the names that those before it hold.
func scanFrom(ctx context.Context, f *jsonl.File, from int64, names []string, options reader.Options) (*skeleton, error) {
	s := newScanner(names, options)
	var err error
	scan := jsonl.Options{From: from, Filter: options.Filter, Tuning: options.Tuning}
	s.items, s.report, err = jsonl.Skeleton(ctx, f, scan, s.visit)
	return &s.skeleton, err
}

// streamFile is scanFile for a caller who takes the skeleton in parts, which last only for the call.
func streamFile(ctx context.Context, f *jsonl.File, options reader.Options, take takeFunc) (jsonl.Report, error) {
	s := newScanner(nil, options)
	scan := jsonl.Options{Filter: options.Filter, Tuning: options.Tuning}
	return jsonl.Stream(ctx, f, scan, s.visit, func(part items, expected int) {
		s.mutex.RLock()
		defer s.mutex.RUnlock()
		take(&skeleton{items: part, names: s.names, usage: s.usage}, expected)
	})
}

func newScanner(names []string, options reader.Options) *scanner {
	s := &scanner{indexes: map[string]uint32{}}
	for _, name := range names {
		s.intern([]byte(name))
	}
	if options.Usage {
		s.usage = map[int64]replyUsage{}
	}
	return s
}

func (s *scanner) intern(name []byte) uint32 {
	s.mutex.RLock()
	index, known := s.indexes[string(name)]
	s.mutex.RUnlock()
	if known {
		return index
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	index, known = s.indexes[string(name)]
	if !known {
		index, s.names = uint32(len(s.names)), append(s.names, string(name))
		s.indexes[s.names[index]] = index
	}
	return index
}
