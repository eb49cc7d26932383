package thread

import "fmt"

// An Entry is the little that is known of an event before it is loaded: enough to number,
// count and select it. Its fields agree with those of the loaded Event.
type Entry struct {
	Name        string // of a tool or a notice; may be empty for an extra
	UnixMilli   int64  // 0 if the time was not recorded
	Kind        Kind
	Role        Role
	Action      Action
	Abandoned   bool
	SideBranch  bool
	Gap         bool
	MayFail     bool // false only if the event surely has no error result
	SurelyFails bool // true only if it has one; the cache knows, and a reader need not
	CannotMatch bool // the prefilter that the thread was opened with rules out a match
}

// IsPrompt reports whether the event is a message of the user, or a command that holds their request.
func (e *Entry) IsPrompt() bool { return e.Role == User }

// Detail asks Load for parts of an event that are dear to fetch.
type Detail uint8

// The details, to be combined with "|".
const (
	Plain       Detail = 0
	Spilled     Detail = 1 << iota // the whole of a result that the client moved to a file of its own
	FileContent                    // the content fields of each FileOp
	// TextOnly is less than Plain, for a search. A reader may give only what an Entry has, the ids, the Text
	// and the Command, and they last only until the next Load or Close.
	TextOnly
)

// A Loader decodes the events of one thread. Loading in rising order of ref is never slower than
// any other order. It need not be safe for concurrent use, nor set Ref, Abandoned,
// SideBranch and Gap.
type Loader interface {
	Load(ref int, detail Detail) (Event, error)
	Close() error
}

// A Thread is the rebuilt conversation of a session or subagent. The event with ref N is
// described by Entries[N-1] and decoded on demand. The caller closes it.
type Thread struct {
	Entries  []Entry
	Loader   Loader
	Warnings []Warning
	Usage    []Usage // of this thread alone, without subagents; may be left out unless asked for
	Unknown  Counts  // the record types that the reader does not know
}

// Counts says how often each name was met. The zero value is ready for use.
type Counts map[string]int

// Add counts a name once more.
func (c *Counts) Add(name string) {
	if *c == nil {
		*c = Counts{}
	}
	(*c)[name]++
}

// Len returns the last ref.
func (t *Thread) Len() int { return len(t.Entries) }

// Entry returns the entry of a ref between 1 and Len.
func (t *Thread) Entry(ref int) *Entry { return &t.Entries[ref-1] }

// Load decodes one event. It fails if the store has changed under the thread.
func (t *Thread) Load(ref int, detail Detail) (Event, error) {
	if ref < 1 || ref > t.Len() {
		return Event{}, fmt.Errorf("entry #%d does not exist", ref)
	}
	event, err := t.Loader.Load(ref, detail)
	if err != nil {
		return Event{}, fmt.Errorf("entry #%d: %w", ref, err)
	}
	entry := t.Entry(ref)
	event.Ref, event.Abandoned, event.SideBranch, event.Gap = ref, entry.Abandoned, entry.SideBranch, entry.Gap
	return event, nil
}

// Close releases the thread's files.
func (t *Thread) Close() error { return t.Loader.Close() }

// EntryOf returns the entry that describes a decoded event.
func EntryOf(e *Event) Entry {
	entry := Entry{
		Name: e.Name, Kind: e.Kind, Role: e.Role,
		Abandoned: e.Abandoned, SideBranch: e.SideBranch, Gap: e.Gap, MayFail: e.Failed(),
	}
	if !e.Time.IsZero() {
		entry.UnixMilli = e.Time.UnixMilli()
	}
	if e.Tool != nil {
		entry.Action = e.Tool.Action
	}
	return entry
}

// FromEvents returns a thread that is held whole in memory, for formats that are one document
// or a replayed log.
func FromEvents(events []Event) *Thread {
	entries := make([]Entry, len(events))
	for i := range events {
		entries[i] = EntryOf(&events[i])
	}
	return &Thread{Entries: entries, Loader: heldEvents(events)}
}

type heldEvents []Event

func (h heldEvents) Load(ref int, _ Detail) (Event, error) { return h[ref-1], nil }
func (heldEvents) Close() error                            { return nil }
