package codex

import (
	"context"
	"hash/crc32"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/wire"
	"clew/thread"
)

var _ reader.Cacheable = (*handle)(nil)

func (h *handle) Stamp() reader.Stamp              { return h.newest().stamp }
func (h *handle) SaveLinks(context.Context) []byte { return nil }
func (h *handle) LoadLinks([]byte)                 {}

func (h *handle) Keep(ctx context.Context) (*thread.Thread, reader.Skeleton, error) {
	history, err := h.history(ctx)
	if err != nil {
		return nil, reader.Skeleton{}, err
	}
	var state wire.Writer
	extensible := true
	t, err := h.store.openWith(history, func(seg *segment, f *jsonl.File) ([]item, jsonl.Report, error) {
		items, report, err := scanFrom(ctx, seg, f, 0, reader.Options{Usage: true})
		writeFile(&state, storedFile{f.Size, report.Lines, items})
		extensible = extensible && !report.Skipped() && !report.CutTail && f.EndsLineAt(f.Size)
		return items, report, err
	})
	if err != nil || !extensible {
		return t, reader.Skeleton{}, err
	}
	state.Int(t.Len())
	for _, s := range t.Loader.(*loader).steps {
		state.Sum(s.sum())
	}
	return t, reader.Skeleton{State: state}, nil
}

func (h *handle) Extend(ctx context.Context, state []byte, options reader.Options) (*thread.Thread, error) {
	if options.Usage { // a snapshot holds none
		return h.Open(ctx, options)
	}
	history, err := h.history(ctx)
	if err != nil {
		return nil, err
	}
	r := wire.Read(state)
	t, err := h.store.openWith(history, func(seg *segment, f *jsonl.File) ([]item, jsonl.Report, error) {
		old := readFile(&r)
		report := jsonl.Report{Lines: old.lines}
		if r.Err() != nil || seg.rollout != h.newest() || f.Size == old.size {
			return old.items, report, r.Err()
		}
		more, added, err := scanFrom(ctx, seg, f, old.size, options)
		for i := range more {
			more[i].Span.Line += int32(old.lines)
		}
		report.Append(added)
		return slices.Concat(old.items, more), report, err
	})
	if err != nil {
		return nil, err
	}
	steps := t.Loader.(*loader).steps
	for i := range min(r.Below(len(state)), len(steps)) {
		if r.Sum() == steps[i].sum() {
			t.Entries[i].CannotMatch = true
		}
	}
	return t, nil
}

// sum is equal for a step in two scans if the records that were appended have left it as it was.
func (s *step) sum() uint32 {
	w := make(wire.Writer, 0, 16)
	for _, n := range [...]int{int(s.line), int(s.event), int(s.role)} {
		w.Int(n)
	}
	if s.call != nil {
		w.Bool(s.call.output != nil)
		w.Int(len(s.call.facts))
	}
	return crc32.ChecksumIEEE(w)
}
