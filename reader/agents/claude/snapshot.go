package claude

import (
	"context"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/wire"
	"clew/thread"
)

var _ reader.Cacheable = (*session)(nil)

func (s *session) Stamp() reader.Stamp { return s.stamp }

func (s *session) SaveLinks(ctx context.Context) []byte {
	var w wire.Writer
	p := probeFile(ctx, s.path, true, true)
	w.Text(p.successor)
	w.Bool(p.background)
	w.Bool(!s.mayHoldSidechains(ctx))
	w.Int64(shortestTail(ctx, s.path))
	return w
}

func (s *session) LoadLinks(memo []byte) {
	r := wire.Read(memo)
	p, lacksSidechains, tail := probe{r.Text(), r.Bool()}, r.Bool(), r.Below(tailWindow)
	if r.Err() == nil {
		s.lacksSidechains.Store(lacksSidechains)
		s.shortestTail.Store(int64(tail))
		s.endOnce.Do(func() { s.headOnce.Do(func() { s.probed = p }) })
	}
}

func (s *session) Keep(ctx context.Context) (*thread.Thread, reader.Skeleton, error) {
	var state wire.Writer
	extensible := false
	options := reader.Options{Usage: true}
	t, a, err := s.openMain(ctx, options, inOnePart(func(_ int, f *jsonl.File) (*skeleton, error) {
		scanned, err := scanFile(ctx, f, options)
		if err == nil {
			scanned.write(&state, f.Size)
			extensible = f.EndsLineAt(f.Size) && scanned.report.Stopped == nil
		}
		return scanned, err
	}))
	if err != nil {
		return nil, reader.Skeleton{}, err
	}
	l := t.Loader.(*loader)
	l.transient = true
	for _, f := range l.files {
		f.ReadAhead()
	}
	kept := reader.Skeleton{
		Place:  func(dst []byte, ref int) []byte { return a.places[ref-1].appendTo(dst) },
		Sealed: len(a.queue.waiting) == 0 && len(a.unclaimed) == 0,
	}
	if extensible && !slices.ContainsFunc(t.Warnings, isAboutDamage) {
		var events wire.Writer
		events.Int(t.Len())
		kept.State = append(events, state...)
	}
	return t, kept, nil
}

// isAboutDamage picks the warnings that a state could not give again, since it counts only lines.
func isAboutDamage(w thread.Warning) bool {
	return w.Code == thread.WarnDamaged || w.Code == thread.WarnLimit || w.Code == thread.WarnCutTail
}

func (s *session) Reopen(ctx context.Context, stored func(ref int) ([]byte, error)) (thread.Loader, error) {
	l := s.newLoader(ctx, "")
	l.placeOf = func(ref int) (place, error) {
		data, err := stored(ref)
		if err != nil {
			return place{}, err
		}
		return readPlace(data, len(l.files))
	}
	for _, part := range s.parts(ctx) {
		f, err := jsonl.Open(part.path)
		if err != nil {
			_ = l.Close()
			return nil, err
		}
		l.files = append(l.files, f)
	}
	return l, nil
}

func (s *session) Extend(ctx context.Context, state []byte, options reader.Options) (*thread.Thread, error) {
	r, last := wire.Read(state), len(s.parts(ctx))-1
	oldEvents, oldSize := r.Count(), int64(0)
	t, a, err := s.openMain(ctx, options, inOnePart(func(file int, f *jsonl.File) (*skeleton, error) {
		var old *skeleton
		old, oldSize = readSkeleton(&r)
		if r.Err() != nil || file < last {
			return old, r.Err()
		}
		return old, old.extend(ctx, f, oldSize, options)
	}))
	if err != nil {
		return nil, err
	}
	// No old item is ruled out, and so neither is a new event that has an old record, such as a queue row.
	isOld := func(at blockSpan) bool { return int(at.file) < last || at.span.Offset < oldSize }
	for i, p := range a.places[:min(oldEvents, len(a.places))] {
		if isOld(p.own) && isOld(p.result) {
			a.entries[i].CannotMatch = true
		}
	}
	return t, nil
}

// extend adds the items of the lines from an offset on.
func (s *skeleton) extend(ctx context.Context, f *jsonl.File, from int64, options reader.Options) error {
	more, err := scanFrom(ctx, f, from, s.names, options)
	if err != nil {
		return err
	}
	for i := range more.items {
		more.items[i].Span.Line += int32(s.report.Lines)
	}
	s.items, s.names = append(s.items, more.items...), more.names
	s.notes = more.notes
	s.report.Append(more.report)
	return nil
}
