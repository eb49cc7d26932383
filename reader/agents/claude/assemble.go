package claude

import (
	"cmp"
	"fmt"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/parallel"
	"clew/thread"
)

// A blockSpan is one block of one record in one of a thread's files. The zero blockSpan is none.
type blockSpan struct {
	span  jsonl.Span
	block int32
	file  int32
}

func (s blockSpan) exists() bool { return s.span.Length > 0 }

// A place is all that loading an event needs.
type place struct {
	own    blockSpan
	result blockSpan // of a call; the summary of a compaction
	starts int32     // ref of the call that started the workflow task or to-do item that it refers to
	form   form
}

// An assembler turns the items of a thread's files into its entries. It does no I/O, and what it
// has numbered stays so whatever follows.
type assembler struct {
	entries  []thread.Entry
	places   []place
	meter    meter
	unknown  thread.Counts
	warnings []thread.Warning

	options     reader.Options
	chain       thread.Chain
	nodes       []int32 // for each event, its record in the chain or the last one before it
	paths       []string
	fileEnds    []int // the length of the chain after each file
	names       []string
	actions     []thread.Action
	file        int32
	taken, room int // items of the current file: so far, and that there is room for

	// These hold indexes of events.
	unanswered map[uint64]int32
	starters   map[uint32]int32
	compaction int32 // the one that waits for its summary, or -1

	unclaimed map[uint64]earlyResult

	queue queue
}

// An earlyResult is one that was written before its call.
type earlyResult struct {
	item      item
	blockSpan blockSpan
}

// A command over many threads would otherwise spend a tenth of its time on collecting their assemblers.
var spareAssemblers parallel.Spares[assembler]

// mostSpareEvents keeps the memory of an unusually long thread from being held.
const mostSpareEvents = 8 << 10

func newAssembler(options reader.Options) *assembler {
	a := spareAssemblers.Get()
	a.options, a.compaction = options, -1
	a.unanswered, a.starters, a.unclaimed = map[uint64]int32{}, map[uint32]int32{}, map[uint64]earlyResult{}
	a.chain.Reset()
	return a
}

// release gives up the assembler and its places, and the entries too of a thread that was only searched.
func (a *assembler) release() {
	if cap(a.places) > mostSpareEvents {
		return
	}
	if !a.options.DefaultFieldsOnly {
		a.entries = nil
	}
	*a = assembler{entries: a.entries[:0], places: a.places[:0], nodes: a.nodes[:0], chain: a.chain}
	spareAssemblers.Put(a)
}

// beginFile says that the items to come are those of the thread's next file.
func (a *assembler) beginFile(path string) {
	a.file, a.paths, a.actions = int32(len(a.paths)), append(a.paths, path), a.actions[:0]
	a.fileEnds = append(a.fileEnds, a.chain.Len())
	a.taken, a.room = 0, 0
	a.chain.NextFile()
}

// add takes the next items of the file, of which about expected will come in all. It keeps none.
func (a *assembler) add(s *skeleton, expected int) {
	a.taken += len(s.items)
	if a.room < a.taken {
		a.room = max(expected, a.taken, a.room+a.room/4)
		a.grow(a.room - a.taken + len(s.items))
	}
	a.names = s.names
	for _, name := range s.names[len(a.actions):] {
		a.actions = append(a.actions, toolNames.ActionOf(name))
	}
	for i := range s.items {
		a.chain.Expect(s.items[i].Value.id)
	}
	isNew, notes := false, s.notes
	for i := range s.items {
		it, at := &s.items[i].Value, blockSpan{s.items[i].Span, s.items[i].Value.block, a.file}
		if it.kind == unknownRecord {
			a.unknown.Add(cmp.Or(s.names[it.name], "(none)"))
		}
		switch {
		case it.kind == queueRecord:
			a.addQueueRow(it, at)
			continue
		case !it.isLink():
			continue
		case it.flags&laterBlock == 0:
			isNew = a.chain.Add(thread.Link{
				ID: it.id, Parent: it.parent, Text: it.key, UnixMilli: it.unixMilli,
				Kind: it.link, Type: uint8(it.kind), Unlinked: it.flags&unlinked != 0,
				IsReply: it.kind == assistantRecord,
			})
			if isNew && a.options.Usage {
				var usage []byte
				usage, notes = usageAt(notes, at.span.Offset)
				a.meter.add(it, usage)
			}
		}
		if isNew {
			a.addItem(it, at)
		}
	}
	a.fileEnds[a.file] = a.chain.Len()
}

// grow makes room for that many more items, and for their share of events.
func (a *assembler) grow(items int) {
	events := items
	if a.chain.Len() > 0 {
		events = items * len(a.entries) / a.chain.Len()
	}
	a.entries = slices.Grow(a.entries, events)
	a.places = slices.Grow(a.places, events)
	a.nodes = slices.Grow(a.nodes, events)
	a.chain.Grow(items)
	if a.options.Usage {
		a.meter.grow(items)
	}
}

func (it *item) isLink() bool {
	return it.kind <= progressRecord && (it.kind != unknownRecord || it.id != 0)
}

func (a *assembler) addItem(it *item, at blockSpan) {
	switch {
	case it.kind == assistantRecord:
		a.queue.answered = true
	case it.flags&absorbed != 0 || it.link == thread.Prompt:
		if a.repeatsTakenPrompt(it, at) {
			return
		}
	}
	switch it.form {
	case silent:
	case call:
		a.addCall(it, at)
	case result:
		if event, ok := a.unanswered[it.key]; ok {
			delete(a.unanswered, it.key)
			a.attach(event, it, at)
			return
		}
		a.unclaimed[it.key] = earlyResult{*it, at}
		a.addEvent(it, at)
	case boundary:
		a.compaction = a.addEvent(it, at)
	case summary:
		if a.compaction < 0 {
			a.addEvent(it, at)
			return
		}
		a.attach(a.compaction, it, at)
		a.compaction = -1
	default:
		a.addEvent(it, at)
	}
}

func (a *assembler) addEvent(it *item, at blockSpan) (event int32) {
	event = int32(len(a.entries))
	a.entries = append(a.entries, thread.Entry{})
	a.places = append(a.places, place{})
	a.nodes = append(a.nodes, int32(a.chain.Len()-1))
	a.setEvent(event, it, at)
	return event
}

func (a *assembler) setEvent(event int32, it *item, at blockSpan) {
	entry, p := &a.entries[event], &a.places[event]
	*entry, *p = entryOfForm[it.form], place{own: at, form: it.form}
	entry.UnixMilli, entry.CannotMatch = it.unixMilli, it.flags&cannotMatch != 0
	if it.task != 0 {
		if starter, ok := a.starters[it.task]; ok {
			p.starts = starter + 1
		}
	}
}

// unnamedTool stands for a name that a damaged call lacks.
const unnamedTool = "unknown"

func (a *assembler) addCall(it *item, at blockSpan) {
	event := a.addEvent(it, at)
	a.entries[event].Name, a.entries[event].Action = cmp.Or(a.names[it.name], unnamedTool), a.actions[it.name]
	if early, ok := a.unclaimed[it.key]; ok {
		delete(a.unclaimed, it.key)
		a.attach(event, &early.item, early.blockSpan)
		return
	}
	a.unanswered[it.key] = event
}

// attach gives a call its result, or a compaction its summary.
func (a *assembler) attach(event int32, it *item, at blockSpan) {
	entry := &a.entries[event]
	a.places[event].result = at
	entry.MayFail = it.flags&mayFail != 0
	if !a.options.DefaultFieldsOnly || entry.MaySpeak() {
		isElsewhere := a.options.Spilled && it.flags&spilled != 0
		entry.CannotMatch = entry.CannotMatch && it.flags&cannotMatch != 0 && !isElsewhere
	}
	if it.task != 0 && (entry.Name == "Workflow" || entry.Name == "TaskCreate") {
		a.starters[it.task] = event
	}
}

// finish marks the abandoned events and the gaps, which later records may change.
func (a *assembler) finish() {
	branches := a.chain.Branches()
	gaps := branches.Gaps
	for i, node := range a.nodes {
		entry := &a.entries[i]
		entry.Abandoned = node >= 0 && branches.Abandoned[node]
		entry.SideBranch = node >= 0 && branches.Side != nil && branches.Side[node]
		// The mark goes on an event that is shown.
		for len(gaps) > 0 && gaps[0] <= int(node) && entry.Kind != thread.Extra && entry.Kind != thread.Thinking {
			entry.Gap, gaps = true, gaps[1:]
		}
	}
	gaps = branches.Gaps
	for file, end := range a.fileEnds {
		count := 0
		for ; len(gaps) > 0 && gaps[0] < end; gaps = gaps[1:] {
			count++
		}
		if count > 0 {
			const format = "records are missing in %s; the thread goes on from the record before"
			a.warn(thread.WarnGap, file, fmt.Sprintf(format, thread.Plural(count, "place")))
		}
	}
	if branches.Side != nil {
		a.warn(thread.WarnBranches, len(a.paths)-1, "it has branches that no rewind explains, as when two clients "+
			"write to one session; all are shown in recorded order, and those that its last message is not on are marked")
	}
}

func (a *assembler) warn(code string, file int, message string) {
	a.warnings = append(a.warnings, thread.Warning{Code: code, Path: a.paths[file], Message: message})
}
