package kit

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// Lines is a file with one record on each line, plain or packed. A large one is scanned on all cores.
type Lines struct{}

func (Lines) files(s *Session) []string { return []string{s.Path} }

func (Lines) mayMatch(ctx context.Context, s *Session, filter reader.Prefilter) (bool, error) {
	return jsonl.Contains(ctx, s.Path, filter)
}

func (Lines) open(_ context.Context, s *Session) (recordReader, error) {
	file, err := jsonl.Open(s.Path)
	if err != nil {
		return nil, err
	}
	return &lineReader{File: file, session: s}, nil
}

// EachLine visits the records of a file of lines, such as an index, until visit returns false.
func EachLine(ctx context.Context, path string, visit func(Value) bool) error {
	_, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool { return visit(Value{value: r.Root()}) })
	return err
}

type lineReader struct {
	*jsonl.File
	session *Session
	// What has been scanned, in this run or in one that left a snapshot.
	items  []Item
	report jsonl.Report
	end    int64
}

func lineRecord(r *jsonl.Record) record {
	return record{value: r.Root(), at: r.Span, screened: r.CannotMatch}
}

func (l *lineReader) scan(ctx context.Context, options reader.Options) ([]Item, []thread.Warning, error) {
	outs := sync.Pool{New: func() any { return &Out{Session: l.session, purpose: scanPurpose(options)} }}
	decode := func(r *jsonl.Record, found *jsonl.Items[Item]) {
		out := outs.Get().(*Out)
		out.decode(lineRecord(r))
		for i := range out.items {
			found.Add(out.items[i])
		}
		outs.Put(out)
	}
	items := l.items
	take := func(found []jsonl.Item[Item], _ []byte, expected int) {
		if len(items)+len(found) > cap(items) {
			items = slices.Grow(items, max(len(l.items)+expected-len(items), len(found)))
		}
		for i := range found {
			found[i].Value.place.record.Line = found[i].Span.Line + int32(l.report.Lines)
			items = append(items, found[i].Value)
		}
	}
	rest := jsonl.Options{From: l.end, Filter: options.Filter, Tuning: options.Tuning}
	report, err := jsonl.Stream(ctx, l.File, rest, decode, take)
	l.report.Append(report)
	l.items, l.end = nil, l.Size

	report = l.report
	rejected, firstLine := damagedIn(items)
	report.Damaged, report.FirstDamaged = report.Damaged+rejected, cmp.Or(report.FirstDamaged, firstLine)
	return items, report.Warnings(l.Path), err
}

func (l *lineReader) head(ctx context.Context, visit func(record) bool) (bool, error) {
	report, err := l.Each(ctx, jsonl.Options{}, func(r *jsonl.Record) bool { return visit(lineRecord(r)) })
	return report.Skipped(), err
}

func (l *lineReader) tail(ctx context.Context, visit func(record) bool) error {
	return l.Backward(ctx, func(r *jsonl.Record) bool { return visit(lineRecord(r)) })
}

func (l *lineReader) fetch(at jsonl.Span) (record, error) {
	value, err := l.FetchValue(at)
	if err == nil && !value.Exists() {
		err = &fs.PathError{Op: "read", Path: l.Path, Err: jsonl.ErrChanged}
	}
	return record{value: value, at: at, origin: thread.Origin{Path: l.Path, Line: int(at.Line)}}, err
}
