package outline

import (
	"slices"

	"clew/thread"
)

// A Follower tells what is new in a thread that is opened again and again as it grows.
type Follower struct {
	Selection thread.Selection
	Dirs      Dirs
	Seen      int // the last ref that has been dealt with

	waiting []int // calls that had no result yet
}

// mostWaiting bounds the calls that are watched for a result, since some never get one.
const mostWaiting = 64

// Await notes the calls among refs that have no result yet, so that Advance reports their end.
func (f *Follower) Await(t *thread.Thread, refs []int) error {
	for _, ref := range refs[max(len(refs)-mostWaiting, 0):] {
		if t.Entry(ref).Kind != thread.ToolCall {
			continue
		}
		event, err := t.Load(ref, thread.Plain)
		if err != nil {
			return err
		}
		if event.Tool.Result == nil {
			f.waiting = append(f.waiting, ref)
		}
	}
	return nil
}

// Advance returns the rows of the calls that have ended and of the events that have arrived since
// it was last called. A call that is still running has a row now and another when it ends.
func (f *Follower) Advance(t *thread.Thread) ([]Row, error) {
	refs := slices.DeleteFunc(slices.Clone(f.waiting), func(ref int) bool { return ref > t.Len() })
	for ref := f.Seen + 1; ref <= t.Len(); ref++ {
		refs = append(refs, ref)
	}
	var rows []Row
	var waiting []int
	for _, ref := range refs {
		event, err := t.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		running := event.Tool != nil && event.Tool.Result == nil
		if running {
			waiting = append(waiting, ref)
		}
		if f.Selection.Admits(&event) && (!running || ref > f.Seen) {
			rows = append(rows, RowOf(&event, f.Dirs))
			if running {
				rows[len(rows)-1].Mark = "[running]"
			}
		}
	}
	f.Seen, f.waiting = t.Len(), waiting[max(len(waiting)-mostWaiting, 0):]
	return rows, nil
}
