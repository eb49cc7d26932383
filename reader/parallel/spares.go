package parallel

import "sync"

// Spares holds a few buffers for workers to use again. Unlike a sync.Pool it outlasts collections, of
// which a long scan has many. The zero value is empty.
type Spares[T any] struct {
	mutex sync.Mutex
	held  []*T
}

// sparesForAWorker allows for a worker that scans one thread in parts while it holds another open.
const sparesForAWorker = 3

// Get returns a spare value, or else a zero one.
func (s *Spares[T]) Get() *T {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	last := len(s.held) - 1
	if last < 0 {
		return new(T)
	}
	spare := s.held[last]
	s.held[last], s.held = nil, s.held[:last]
	return spare
}

// Put takes a value that is no longer used.
func (s *Spares[T]) Put(spare *T) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.held) < sparesForAWorker*Workers() {
		s.held = append(s.held, spare)
	}
}
