package kit

import (
	"context"
	"io/fs"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// A Replay is the way out for a store that the other Records do not fit, such as a log of patches or
// a folder of small files. Its records are held in memory while the thread is open.
type Replay struct {
	// Read gives add each record, a JSON object, and stops early if add returns false. An origin
	// without a path stands for Session.Path.
	Read func(ctx context.Context, s *Session, add func(record string, origin thread.Origin) bool) ([]thread.Warning, error)
	// Backward, if set, gives them from the last, which spares a listing the rest.
	Backward func(ctx context.Context, s *Session, add func(record string) bool) error
	// Ends, if set, gives a description the few records that it needs in place of all. It reports
	// false, having given none, where it cannot.
	Ends func(s *Session, add func(record string, origin thread.Origin) bool) bool
	// Described, if set, is what a description reads in place of these records.
	Described Records
	// Files, if set, returns the files that Read reads, in place of Session.Path.
	Files func(s *Session) []string
	// MayMatch, if set, takes the place of a raw scan of those files.
	MayMatch func(ctx context.Context, s *Session, filter reader.Prefilter) (bool, error)
}

func (r Replay) files(s *Session) []string {
	if r.Files != nil {
		return r.Files(s)
	}
	return []string{s.Path}
}

func (r Replay) mayMatch(ctx context.Context, s *Session, filter reader.Prefilter) (bool, error) {
	if r.MayMatch != nil {
		return r.MayMatch(ctx, s, filter)
	}
	return ScreenFiles(ctx, filter, r.files(s))
}

func (r Replay) open(ctx context.Context, s *Session) (recordReader, error) {
	h := &heldReader{ctx: ctx, session: s, backward: r.Backward}
	h.read = func(ctx context.Context, add func(jsonl.Value, thread.Origin) bool) ([]thread.Warning, error) {
		addText := func(text string, origin thread.Origin) bool { return add(jsonl.Parse([]byte(text)), origin) }
		if h.describing && r.Ends != nil && r.Ends(s, addText) {
			return nil, nil
		}
		return r.Read(ctx, s, addText)
	}
	return h, nil
}

// A heldReader reads all records once and keeps them. The Offset of a record's Span is its position.
type heldReader struct {
	ctx     context.Context // for fetch
	session *Session
	read    func(ctx context.Context, add func(jsonl.Value, thread.Origin) bool) ([]thread.Warning, error)

	backward func(ctx context.Context, s *Session, add func(record string) bool) error // may be nil

	records    []record
	warnings   []thread.Warning
	whole      bool
	describing bool // set by head, which only a description reads
	broken     int  // the records that were no JSON
}

// each visits the records in order, and reads no further than visit asks.
func (h *heldReader) each(ctx context.Context, visit func(record) bool) (err error) {
	if h.whole {
		slices.Values(h.records)(visit)
		return nil
	}
	more := true
	h.records, h.broken = nil, 0
	h.warnings, err = h.read(ctx, func(value jsonl.Value, origin thread.Origin) bool {
		if !value.Exists() {
			h.broken++
		}
		if !value.Exists() || !more {
			return more
		}
		if origin.Path == "" {
			origin.Path = h.session.Path
		}
		r := record{value: value, at: jsonl.Span{Offset: int64(len(h.records))}, origin: origin}
		h.records = append(h.records, r)
		more = visit(r)
		return more
	})
	h.whole = more && err == nil
	return err
}

func (h *heldReader) readAll(ctx context.Context) error {
	if h.whole {
		return nil
	}
	return h.each(ctx, func(record) bool { return true })
}

func (h *heldReader) scan(ctx context.Context, options reader.Options) ([]Item, []thread.Warning, error) {
	c := newCollector(h.session, options)
	err := h.each(ctx, c.add)
	return c.items, h.warningsOf(c.items), err
}

// warningsOf returns those of reading the records, and of those that were then skipped.
func (h *heldReader) warningsOf(items []Item) []thread.Warning {
	rejected, _ := damagedIn(items)
	skipped := h.broken + rejected
	if skipped == 0 {
		return h.warnings
	}
	message := "skipped " + thread.Plural(skipped, "damaged record")
	return append(h.warnings, thread.Warning{Code: thread.WarnDamaged, Path: h.session.Path, Message: message, Count: skipped})
}

func (h *heldReader) head(ctx context.Context, visit func(record) bool) (bool, error) {
	h.describing = true
	err := h.each(ctx, visit)
	return len(h.warnings)+h.broken > 0, err
}

func (h *heldReader) tail(ctx context.Context, visit func(record) bool) error {
	if h.backward != nil && !h.whole {
		return h.backward(ctx, h.session, func(text string) bool {
			value := jsonl.Parse([]byte(text))
			return !value.Exists() || visit(record{value: value})
		})
	}
	err := h.readAll(ctx)
	for _, r := range slices.Backward(h.records) {
		if !visit(r) {
			break
		}
	}
	return err
}

func (h *heldReader) fetch(at jsonl.Span) (record, error) {
	if err := h.readAll(context.WithoutCancel(h.ctx)); err != nil {
		return record{}, err
	}
	if at.Offset < 0 || at.Offset >= int64(len(h.records)) {
		return record{}, &fs.PathError{Op: "read", Path: h.session.Path, Err: jsonl.ErrChanged}
	}
	return h.records[at.Offset], nil
}

func (h *heldReader) Close() error { return nil }
