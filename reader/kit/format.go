package kit

import (
	"context"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/tools"
	"clew/thread"
)

// A Format says what an agent's records mean. Only Decode is required.
type Format struct {
	// Decode tells out what one record holds. It judges the record alone and keeps no state: the kit
	// calls it in any order and on several cores, to describe a session, to scan it and to load an
	// event, and it must add the same items each time.
	Decode func(record Value, out *Out)
	// Header is Decode for the root of a Document. In describing a large file it is given the
	// members before the list, and then those after it.
	Header func(root Value, out *Out)
	// Fix settles what no record says alone: rewinds, repeats, order. It runs after the scan and
	// before results are paired with calls.
	Fix func(*Skeleton) error

	// Tools names the call that stands for a result whose own is lost.
	Tools *tools.Table
	// Pairing and Orphans say which call a result answers, and what becomes of one that answers none.
	Pairing Pairing
	Orphans Orphans
	// Assembled says that words are made up or joined from pieces, so raw bytes cannot rule out a match.
	Assembled bool
	// MayAssemble is Assembled for a few records, outside the fields of a default search. It reports
	// whether raw bytes may hold one, whose items the decoder marks as Assembled.
	MayAssemble func(raw []byte) bool

	// Describe completes what the records say of a session, from sidecars for instance.
	Describe func(ctx context.Context, s *Session, d *Description) error
	// ReadOn, if set, decides how far the head is read, given what so many records have said.
	ReadOn func(known *thread.Session, records int) bool
	// EndsTail, if set, picks the item back to which the tail is read, in place of the last reply.
	EndsTail func(*Item) bool
	// ReadBack, if set, has the tail read on past the last reply while it returns true, given what so
	// many bytes of the tail have said.
	ReadBack func(tail *thread.Session, bytes int) bool
	// HeadOnly says that the tail has nothing to add to a description.
	HeadOnly bool
	// Anywhere holds bytes that mark a record with facts, such as a title, that may lie far from both
	// ends. It costs a listing a raw scan of each session.
	Anywhere []string
	// AnywhereIf, if set, decides whether that scan is needed, given what the ends have said.
	AnywhereIf func(s *Session, known *thread.Session) bool
	// Files returns the session's existing files beside those of its Records: always those that Fix
	// reads, and the others as scope asks. All but sidecars are screened too.
	Files func(s *Session, scope reader.Scope) []string
	// MayMatch, if set, screens one thread in place of a raw scan of its records and Files, even an
	// Assembled one.
	MayMatch func(ctx context.Context, s *Session, filter reader.Prefilter, scope reader.Scope) (bool, error)

	// InlineSubagents says that Decode sets Out.Agent.
	InlineSubagents bool
	// Children finds the subagents of s that have records of their own, where Session.Parent is not
	// known from listing.
	Children func(ctx context.Context, s *Session, warn reader.Warn) []*Session
	// Task returns the prompt that a call gave its subagent, where neither records the other's id.
	Task func(call *thread.Event) string
}

// A Pairing is a rule for finding the call that a result answers.
type Pairing uint8

// The pairings. A call takes one result.
const (
	ByID    Pairing = iota // the latest call with its id
	InOrder                // the oldest call that waits since the last prompt
)

// Orphans says what a result without a call becomes.
type Orphans uint8

// The fates of such a result. The first two keep its Item.Name.
const (
	OrphanIsCall Orphans = iota // without input
	OrphanIsExtra
	OrphanIsDropped
)

// A Part is the role that an item plays in a thread.
type Part uint8

// The parts. Only events, and results without a call, get a ref.
const (
	IsEvent   Part = iota
	IsResult       // of a call
	IsMark         // a note for Fix
	IsUsage        // see Item.Usage
	IsUnknown      // counts a type that the decoder does not know; Tag names it
	IsDropped      // by Fix
	isSubagent
	isDamage
)

// An Item is what a skeleton keeps of one thing in a record. It may be stored in the cache, so its
// strings hold ids and names, and never transcript text.
type Item struct {
	thread.Entry
	Part Part
	// Echo marks a call that is left out if one with its id still waits for its result.
	Echo bool
	// Spills marks an event or result with output in another file, which no prefilter has seen.
	Spills bool
	// Assembled marks one whose words raw bytes do not show. See Format.MayAssemble.
	Assembled bool

	ID       string // of a call, or of the call that a result answers
	Subagent string // that it starts or addresses; the kit clears one that the session lacks
	// These three come from Out.
	Key, Agent, StartedBy string
	// Tag and Number are the decoder's own, for Fix.
	Tag    string
	Number int64
	Usage  *thread.Usage

	place      place
	joined     []place
	understood bool
}

// A place is where an item is recorded: the record, and its position among the record's items.
type place struct {
	record jsonl.Span
	index  int32
	part   Part
}

// Drop takes the item out of the thread.
func (item *Item) Drop() { item.Part = IsDropped }

// Join makes other a part of the event: its fill runs after the item's own, on the same Event.
// That suits a result that Fix has paired, or the next piece of a streamed text.
func (item *Item) Join(other *Item) {
	item.joined = append(append(item.joined, other.place), other.joined...)
	item.MayFail = item.MayFail || other.MayFail
	item.Spills = item.Spills || other.Spills
	item.CannotMatch = item.CannotMatch && other.CannotMatch
	if other.Subagent != "" {
		item.Subagent = other.Subagent
	}
	other.Drop()
}

// SameRecord reports whether two items come from one record.
func (item *Item) SameRecord(other *Item) bool { return item.place.record == other.place.record }

// IsCall reports whether the item is a tool call.
func (item *Item) IsCall() bool { return item.Part == IsEvent && item.Kind == thread.ToolCall }
