package claude

import (
	"context"
	"io/fs"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

func (s *session) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	if s.isSubagent {
		return s.OpenSubagent(ctx, describeAgent(s.path, readMeta(s.path, reader.Ignore)).Subagent, options)
	}
	t, _, err := s.openMain(ctx, options, scanning(ctx, options))
	return t, err
}

// A scanFunc passes the skeleton of one of a thread's files to take, whole or in parts. It is
// called for each file in turn.
type scanFunc func(file int, f *jsonl.File, take takeFunc) (jsonl.Report, error)

// A takeFunc takes the next part of a skeleton, and a guess at the number of items in all of it.
type takeFunc func(part *skeleton, expected int)

func scanning(ctx context.Context, options reader.Options) scanFunc {
	return func(_ int, f *jsonl.File, take takeFunc) (jsonl.Report, error) {
		return newScanner(nil, options).stream(ctx, f, 0, take)
	}
}

// inOnePart returns the scanFunc that passes on each skeleton in one part.
func inOnePart(scan func(file int, f *jsonl.File) (*skeleton, error)) scanFunc {
	return func(file int, f *jsonl.File, take takeFunc) (jsonl.Report, error) {
		whole, err := scan(file, f)
		if err != nil {
			return jsonl.Report{}, err
		}
		take(whole, len(whole.items))
		return whole.report, nil
	}
}

func (s *session) openMain(
	ctx context.Context, options reader.Options, scan scanFunc,
) (*thread.Thread, *assembler, error) {
	parts := s.parts(ctx)
	paths := make([]string, len(parts))
	for i, part := range parts {
		paths[i] = part.path
	}
	begun, lostHistory := false, false
	movedOn := make([]bool, len(parts))
	t, a, err := s.openThread(ctx, paths, "", options, scan, func(file int, some items) items {
		if movedOn[file] {
			return nil
		} else if file+1 < len(parts) {
			some, movedOn[file] = untilContinued(some, parts[file+1].id)
		}
		some = withoutSidechains(some)
		first := slices.IndexFunc(some, func(it jsonl.Item[item]) bool { return it.Value.isLink() })
		if !begun && first >= 0 {
			begun, lostHistory = true, file == 0 && some[first].Value.form == boundary && parts[0].probe(ctx).background
		}
		return some
	})
	if lostHistory && err == nil {
		t.Warnings = append(t.Warnings, thread.Warning{
			Code: thread.WarnMissingHistory, Path: paths[0],
			Message: "the transcript that it continues is gone, " +
				"so the thread starts at its last compaction and refs count from there",
		})
	}
	return t, a, err
}

// untilContinued cuts off what was added to a file after the session had moved on to another.
func untilContinued(some items, successor string) (kept items, movedOn bool) {
	key := hash([]byte(successor))
	for i := range some {
		if some[i].Value.form == continuation && some[i].Value.key == key {
			return some[:i], true
		}
	}
	return some, false
}

func withoutSidechains(all items) items {
	for i := range all {
		if all[i].Value.flags&sidechain != 0 {
			return slices.DeleteFunc(all, func(it jsonl.Item[item]) bool { return it.Value.flags&sidechain != 0 })
		}
	}
	return all
}

// openThread rebuilds the thread that choose picks from each part of each file. agent is the id of
// the subagent whose thread it is, if any.
func (s *session) openThread(
	ctx context.Context, paths []string, agent string, options reader.Options,
	scan scanFunc, choose func(file int, all items) items,
) (*thread.Thread, *assembler, error) {
	l, t := s.newLoader(ctx, agent), &thread.Thread{}
	a := newAssembler(options)
	for i, path := range paths {
		f, err := jsonl.Open(path)
		var report jsonl.Report
		anyRecord, anyKnown := false, false
		if err == nil {
			l.files = append(l.files, f)
			a.beginFile(path)
			report, err = scan(i, f, func(part *skeleton, expected int) {
				anyRecord = anyRecord || len(part.items) > 0
				anyKnown = anyKnown || slices.ContainsFunc(part.items, isKnown)
				part.items = choose(i, part.items)
				a.add(part, expected)
				if options.DefaultFieldsOnly {
					l.keptTexts().keep(i, part.notes)
				}
			})
		}
		if err != nil {
			_ = l.Close()
			return nil, nil, err
		}
		t.Warnings = append(t.Warnings, report.Warnings(path)...)
		if anyRecord && !anyKnown {
			t.Warnings = append(t.Warnings, reader.NotUnderstood(path))
		}
	}
	a.finish()
	l.assembled, l.placeOf = a, l.assembledPlace
	t.Entries, t.Loader, t.Usage, t.Unknown = a.entries, l, a.meter.usage(), a.unknown
	t.Warnings = append(t.Warnings, a.warnings...)
	return t, a, nil
}

func (l *loader) assembledPlace(ref int) (place, error) {
	if l.assembled == nil {
		return place{}, fs.ErrClosed
	}
	return l.assembled.places[ref-1], nil
}

func isKnown(it jsonl.Item[item]) bool { return it.Value.kind != unknownRecord }

// newLoader returns a loader that has yet to be given its files and places.
func (s *session) newLoader(ctx context.Context, agent string) *loader {
	l := &loader{}
	for _, part := range slices.Backward(s.parts(ctx)) {
		l.folders = append(l.folders, part.folder())
	}
	// Events are loaded long after the call that opened the thread has returned.
	later := context.WithoutCancel(ctx)
	l.agents = sync.OnceValue(func() *agentIndex { return indexAgents(s.agents(later, reader.Ignore), agent) })
	return l
}
