package kit

import (
	"context"
	"hash/fnv"
	"math"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/wire"
	"clew/thread"
)

// A fileHandle is a session that is a file, and can leave a snapshot of its skeleton in the cache.
type fileHandle struct{ *Session }

var _ reader.Cacheable = fileHandle{}

func (h fileHandle) Stamp() reader.Stamp              { return h.stamp }
func (h fileHandle) SaveLinks(context.Context) []byte { return nil }
func (h fileHandle) LoadLinks([]byte)                 {}

func (h fileHandle) Keep(ctx context.Context) (*thread.Thread, reader.Skeleton, error) {
	records, err := h.Records.open(ctx, h.Session)
	if err != nil {
		return nil, reader.Skeleton{}, err
	}
	var state wire.Writer
	lines, isLines := records.(*lineReader)
	sk, err := h.scanWith(ctx, records, reader.Options{Usage: true}, func(items []Item) {
		if isLines && lines.EndsLineAt(lines.Size) && !lines.report.Skipped() {
			lines.save(&state, slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Part == IsUsage }))
		}
	})
	if err != nil {
		return nil, reader.Skeleton{}, err
	}
	t, err := sk.thread("", reader.Options{})
	if err != nil {
		return nil, reader.Skeleton{}, err
	}
	if state != nil {
		state.Int(t.Len())
		for ref := 1; ref <= t.Len(); ref++ {
			state.Sum(sk.loader.stepSum(ref))
		}
	}
	if isLines {
		lines.ReadAhead()
	}
	// Fix may bring back the text of an old record, or join it to new words.
	sealed := isLines && h.Format.Fix == nil && !h.Format.Assembled && h.Format.MayAssemble == nil
	return t, reader.Skeleton{Place: sk.loader.appendStep, State: state, Sealed: sealed}, nil
}

func (h fileHandle) Reopen(ctx context.Context, stored func(ref int) ([]byte, error)) (thread.Loader, error) {
	records, err := h.Records.open(ctx, h.Session)
	if err != nil {
		return nil, err
	}
	l := newLoader(h.Session, records)
	l.stepAt = func(ref int) (*thread.Entry, step, error) {
		data, err := stored(ref)
		if err != nil {
			return nil, step{}, err
		}
		return readStep(data)
	}
	return l, nil
}

func (h fileHandle) Extend(ctx context.Context, state []byte, options reader.Options) (*thread.Thread, error) {
	records, err := h.Records.open(ctx, h.Session)
	if err != nil {
		return nil, err
	}
	r := wire.Read(state)
	var sums []uint32
	// A snapshot holds no usage, so a thread that is asked for it is scanned whole.
	if lines, isLines := records.(*lineReader); isLines && !options.Usage {
		lines.restore(&r)
		for range r.Below(len(state)) {
			sums = append(sums, r.Sum())
		}
	}
	if r.Err() != nil {
		_ = records.Close()
		return nil, r.Err()
	}
	sk, err := h.scanWith(ctx, records, options, nil)
	if err != nil {
		return nil, err
	}
	t, err := sk.thread("", options)
	for i := 0; err == nil && i < min(len(sums), t.Len()); i++ {
		if sk.loader.stepSum(i+1) == sums[i] {
			t.Entries[i].CannotMatch = true
		}
	}
	return t, err
}

// appendStep appends all that loading an event takes.
func (l *loader) appendStep(dst []byte, ref int) []byte {
	entry, at, _ := l.stepAt(ref) // that of a scanned thread cannot fail
	w := wire.Writer(dst)
	writeEntry(&w, entry)
	w.Text(at.subagent)
	writePlace(&w, at.place)
	w.Int(len(at.joined))
	for _, part := range at.joined {
		writePlace(&w, part)
	}
	return w
}

// stepSum is equal for an event in two scans if the records that were appended have left it as it was.
func (l *loader) stepSum(ref int) uint32 {
	sum := fnv.New32a()
	sum.Write(l.appendStep(nil, ref))
	return sum.Sum32()
}

func readStep(data []byte) (*thread.Entry, step, error) {
	r := wire.Read(data)
	entry := readEntry(&r)
	at := step{subagent: r.Text(), place: readPlace(&r)}
	for range r.Below(len(data)) {
		at.joined = append(at.joined, readPlace(&r))
	}
	return &entry, at, r.Err()
}

func writeEntry(w *wire.Writer, entry *thread.Entry) {
	w.Text(entry.Name)
	w.Int64(entry.UnixMilli)
	w.Int(int(entry.Kind))
	w.Int(int(entry.Role))
}

func readEntry(r *wire.Reader) thread.Entry {
	return thread.Entry{
		Name: r.Text(), UnixMilli: r.Int64(),
		Kind: thread.Kind(r.Below(int(thread.Thinking) + 1)), Role: thread.Role(r.Below(int(thread.Assistant) + 1)),
	}
}

func writePlace(w *wire.Writer, at place) {
	w.Int64(at.record.Offset)
	w.Int(int(at.record.Length) + 1) // that of a header is -1
	w.Int(int(at.record.Line))
	w.Int(int(at.index))
	w.Int(int(at.part))
}

func readPlace(r *wire.Reader) place {
	record := jsonl.Span{Offset: r.Int64(), Length: int32(r.Below(jsonl.MaxLine+2) - 1), Line: int32(r.Int())}
	return place{record, int32(r.Below(math.MaxInt32)), Part(r.Below(int(isDamage) + 1))}
}

func (item *Item) flags() [8]*bool {
	return [...]*bool{
		&item.Abandoned, &item.SideBranch, &item.Gap, &item.MayFail,
		&item.Echo, &item.Spills, &item.Assembled, &item.understood,
	}
}

func (item *Item) names() [6]*string {
	return [...]*string{&item.ID, &item.Subagent, &item.Key, &item.Agent, &item.StartedBy, &item.Tag}
}

// save writes the items of a whole file, as they are before Fix.
func (l *lineReader) save(w *wire.Writer, items []Item) {
	w.Int64(l.end)
	w.Int(l.report.Lines)
	w.Int(len(items))
	for i := range items {
		item := &items[i]
		writeEntry(w, &item.Entry)
		writePlace(w, item.place)
		w.Int(int(item.Action))
		w.Int64(item.Number)
		for _, flag := range item.flags() {
			w.Bool(*flag)
		}
		for _, name := range item.names() {
			w.Text(*name)
		}
	}
}

// restore makes the next scan go on from where the saved one ended.
func (l *lineReader) restore(r *wire.Reader) {
	l.end, l.report.Lines = r.Int64(), r.Int()
	l.items = make([]Item, r.Count())
	for i := range l.items {
		item := &l.items[i]
		item.Entry, item.place = readEntry(r), readPlace(r)
		item.Part, item.Action, item.Number = item.place.part, thread.Action(r.Below(int(thread.Ask)+1)), r.Int64()
		for _, flag := range item.flags() {
			*flag = r.Bool()
		}
		for _, name := range item.names() {
			*name = r.Text()
		}
	}
}
