package codex

import (
	"cmp"
	"context"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/thread"
)

// A line that crosses from one worker's part of a file into the next is read twice, and lines can be
// huge, so a large file is cut into few parts.
const (
	partsPerCore = 8
	leastPart    = 1 << 20
)

type item = jsonl.Item[record]

// located is a record with the file and the line that it is on.
type located struct {
	*record
	file *rollout
	line int32
}

// A step is the records of one event.
type step struct {
	located
	turn      string // the id of its turn, if that is unique
	inTurn    int32  // its place among the turn's events
	abandoned bool
	call      *call // set for a tool call
}

// A builder numbers the events of a history, file by file.
type builder struct {
	thread   thread.Thread
	steps    []*step
	standing []*step // those that no rollback has reached
	calls    calls
	meter    meter
	goals    goals

	settings turnSettings
	origin   string // the id of the thread in which the history began
	turn     string
	inTurn   int32
}

// A scanFunc returns the skeleton of the file of a segment. It is called for each in turn.
type scanFunc func(seg *segment, f *jsonl.File) ([]item, jsonl.Report, error)

func (s *store) open(ctx context.Context, h *history, options reader.Options) (*thread.Thread, error) {
	return s.openWith(h, func(seg *segment, f *jsonl.File) ([]item, jsonl.Report, error) {
		return scanFrom(ctx, seg, f, 0, options)
	})
}

func (s *store) openWith(h *history, scan scanFunc) (*thread.Thread, error) {
	b := &builder{thread: thread.Thread{Warnings: h.warnings}, calls: newCalls(), meter: meter{seen: map[tokens]bool{}}}
	for i := range h.segments {
		items, damaged, err := b.read(&h.segments[i], scan)
		if err != nil {
			return nil, err
		}
		b.addSegment(&h.segments[i], items, damaged)
	}
	t := b.thread
	t.Entries, t.Usage = make([]thread.Entry, len(b.steps)), b.meter.usage
	for i, step := range b.steps {
		t.Entries[i] = step.entry()
	}
	t.Loader = &loader{store: s, steps: b.steps, agents: b.calls.agents}
	return &t, nil
}

// scanFrom returns the skeleton of the lines of a segment from an offset on.
func scanFrom(ctx context.Context, seg *segment, f *jsonl.File, from int64, options reader.Options) ([]item, jsonl.Report, error) {
	scan := jsonl.Options{From: from, To: seg.scanLimit(ctx, f), Filter: options.Filter, SkipValues: bulk, Tuning: options.Tuning}
	if share := f.Size / int64(partsPerCore*parallel.Workers()); scan.Tuning.PartSize == 0 && share > leastPart {
		scan.Tuning.PartSize = int(min(share, jsonl.MaxLine))
	}
	return jsonl.Skeleton(ctx, f, scan, func(line *jsonl.Record, items *jsonl.Items[record]) {
		decode(line, options.Usage, items.Add)
	})
}

// read returns the skeleton of a segment, and whether lines of it were lost.
func (b *builder) read(seg *segment, scan scanFunc) ([]item, bool, error) {
	f, err := jsonl.Open(seg.path)
	if err != nil {
		return nil, false, err
	}
	defer f.Close()
	items, report, err := scan(seg, f)
	if err != nil {
		return nil, false, err
	}
	b.thread.Warnings = append(b.thread.Warnings, report.Warnings(seg.path)...)
	isUnknown := func(r *record) bool { return r.kind == unknownRecord }
	isEvent := func(r *record) bool { return r.isConversation() || r.kind == textEvent }
	if holds(items, isUnknown) && !holds(items, isEvent) {
		b.thread.Warnings = append(b.thread.Warnings, reader.NotUnderstood(seg.path))
	}
	items = slices.DeleteFunc(items, func(it item) bool { return !seg.end.keeps(it.Value.ordinal, it.Span.Offset) })
	return items, report.Damaged+report.OverLimit > 0, nil
}

func holds(items []item, wanted func(*record) bool) bool {
	for i := range items {
		if wanted(&items[i].Value) {
			return true
		}
	}
	return false
}

func (b *builder) addSegment(seg *segment, items []item, damaged bool) {
	b.meter.previous, b.settings.cwd = nil, cmp.Or(seg.head.cwd, b.settings.cwd)
	needed := neededEchoes(items)
	if !damaged { // a lost echo must not cost its prompt too
		markInjected(items)
	}
	ownStart := endOfCopy(seg, items)
	for i := range items {
		r, copied := &items[i].Value, i < ownStart
		if i == 0 || r.kind == turnStart {
			b.meter.itemised = itemisesUsage(items[i:])
		}
		b.follow(r, !seg.inherited && !copied)
		stated := b.goals.isStated(r)
		if copied && seg.head.subagent || r.kind == echo && !needed[i] || r.kind == goalUpdate && !stated {
			continue
		}
		b.add(located{r, seg.rollout, items[i].Span.Line}, !seg.live.keeps(r.ordinal, items[i].Span.Offset))
	}
}

// endOfCopy returns the number of items at the start of a file that are copied from its parent's.
// They bear the time of the fork, but their turns have ids that are older than the thread's.
func endOfCopy(seg *segment, items []item) int {
	head := seg.head
	if head.base != nil {
		return 0
	}
	if head.forkedFrom == "" && head.ownStart == 0 {
		return endOfUnmarkedCopy(seg, items)
	}
	end := 0
	for i := range items {
		switch r := &items[i].Value; {
		case head.ownStart > 0 && r.ordinal >= head.ownStart:
			return i
		case r.kind != turnStart || !sortsByTime(r.turn) || !sortsByTime(seg.threadID):
		case r.turn > seg.threadID:
			return i
		default:
			end = len(items)
		}
	}
	return end
}

// endOfUnmarkedCopy is endOfCopy for a file whose head tells of no copy. A subagent's has one if a
// turn that is older than the thread comes before its own first turn.
func endOfUnmarkedCopy(seg *segment, items []item) int {
	if !seg.head.subagent || !sortsByTime(seg.threadID) {
		return 0
	}
	copied := false
	for i := range items {
		switch r := &items[i].Value; {
		case r.kind != turnStart || !sortsByTime(r.turn):
		case r.turn <= seg.threadID:
			copied = true
		case copied:
			return i
		default:
			return 0
		}
	}
	return 0
}

// follow keeps up with the turn, its settings and the token count. Usage that is not the thread's
// own is left to the thread that it was inherited from.
func (b *builder) follow(r *record, own bool) {
	if r.settings != nil {
		settings := *r.settings
		settings.fillFrom(&b.settings)
		b.settings = settings
	}
	switch r.kind {
	case sessionMeta:
		b.origin = r.id
	case turnStart:
		b.turn, b.inTurn = r.turn, 0
		if !isUUID(r.turn) {
			b.turn = ""
		}
	case tokenCount:
		used := b.meter.advance(r.tokens)
		if own && !b.meter.itemised && used != (tokens{}) {
			b.meter.charge(used, r, cmp.Or(b.turn, b.origin), b.settings.model)
		}
	case requestUsage:
		if own {
			b.meter.charge(r.tokens.last, r, cmp.Or(b.turn, b.origin), b.settings.model)
		}
	}
}

func (b *builder) add(p located, abandoned bool) {
	switch p.kind {
	case textEvent, echo, goalUpdate:
		if !b.repeatsError(p.record) {
			b.newStep(p, abandoned)
		}
	case toolCall:
		s := b.newStep(p, abandoned)
		s.call = &call{cwd: b.settings.cwd}
		b.calls.begin(s)
	case toolOutput:
		if !b.calls.finish(p) {
			b.newStep(p, abandoned) // its call is lost, so it is kept as an extra
		}
	case toolFact:
		b.calls.note(p)
	case rollback:
		b.rollBack(p.count)
	case unknownRecord:
		b.newStep(p, abandoned)
		b.thread.Unknown.Add(p.name)
	case unknownEvent:
		b.thread.Unknown.Add(p.name)
	}
}

func (b *builder) newStep(p located, abandoned bool) *step {
	b.inTurn++
	s := &step{located: p, turn: b.turn, inTurn: b.inTurn, abandoned: abandoned}
	b.steps = append(b.steps, s)
	if !abandoned {
		b.standing = append(b.standing, s)
	}
	return s
}

// repeatsError reports whether r is the end of a turn that tells again of the error before it.
func (b *builder) repeatsError(r *record) bool {
	if r.name != thread.NoticeAPIError || b.turn == "" || len(b.steps) == 0 {
		return false
	}
	last := b.steps[len(b.steps)-1]
	return last.name == r.name && last.turn == b.turn
}

// rollBack abandons the last prompts that still stand, and all that follows them.
func (b *builder) rollBack(prompts int32) {
	keep := len(b.standing)
	for i := keep - 1; i >= 0 && prompts > 0; i-- {
		if b.standing[i].isPrompt() {
			keep, prompts = i, prompts-1
		}
	}
	for _, s := range b.standing[keep:] {
		s.abandoned = true
	}
	b.standing = b.standing[:keep]
}

func (s *step) entry() thread.Entry {
	entry := thread.Entry{
		Name: s.name, UnixMilli: kit.Millis(kit.FromMillis(s.millis)), Kind: s.event, Role: s.role, Action: s.action,
		Abandoned: s.abandoned, CannotMatch: s.cannotMatch,
	}
	if s.call != nil {
		s.call.describe(&entry)
	}
	return entry
}
