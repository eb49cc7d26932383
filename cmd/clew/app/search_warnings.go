package app

import (
	"iter"
	"slices"
	"sync"

	"clew/format"
	"clew/thread"
)

// oneSessionCodes are those of the warnings that are about one session's own history.
var oneSessionCodes = []string{
	thread.WarnNotUnderstood, thread.WarnMissingHistory, thread.WarnGap, thread.WarnBranches, thread.WarnCutTail,
}

// warningsAside keeps back what the catalog says of single sessions during a search. Each hit brings
// the warnings of its own thread, so these matter only if there is none.
type warningsAside struct {
	app   *App
	mutex sync.Mutex
	held  []thread.Warning
}

func (w *warningsAside) warn(warning thread.Warning) {
	if !slices.Contains(oneSessionCodes, warning.Code) {
		w.app.warn(warning)
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.held = append(w.held, warning)
}

// unlessFound yields the hits, and reports what was kept back if there are none.
func (w *warningsAside) unlessFound(hits iter.Seq2[*format.Hit, error]) iter.Seq2[*format.Hit, error] {
	return func(yield func(*format.Hit, error) bool) {
		found := false
		for hit, err := range hits {
			found = true
			if !yield(hit, err) {
				return
			}
		}
		if !found {
			w.mutex.Lock()
			defer w.mutex.Unlock()
			w.app.warnAll(w.held)
		}
	}
}
