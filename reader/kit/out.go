package kit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"clew/thread"
)

// A Fill completes an event that is being loaded, and is the place for all that is expensive.
// It runs after Decode has returned, if at all, and maybe again: what it captures must not change.
type Fill = func(*thread.Event)

// Out takes what a decoder finds in one record. An *Item that it returns may be changed until the
// next is added.
type Out struct {
	// Session is the one that the record is in. It is only read.
	Session *Session
	// Detail is what the event is being loaded with. It is for fills.
	Detail thread.Detail

	// The decoder sets the rest, which start out zero and apply to the items that it adds from then on.
	Time time.Time
	UUID Value  // see thread.Event
	Key  string // names the record for Fix
	// Agent is the subagent whose thread the items are in, and StartedBy the id of the call that started it.
	Agent, StartedBy string
	// Spoken makes the session worth listing, even if it has no event but extras.
	Spoken bool

	purpose purpose
	items   []Item
	fills   []deferred // one for each item, unless scanning
	facts   facts
}

// purpose is why a record is decoded.
type purpose uint8

const (
	scanning purpose = iota
	scanningWithUsage
	describing
	loading
)

// deferred is what loading an item takes.
type deferred struct {
	fill     Fill
	subagent func(*thread.Subagent)
	time     time.Time
	uuid     Value
}

// decode runs the decoder on a record, and leaves its items in out.
func (out *Out) decode(r record) {
	*out = Out{Session: out.Session, purpose: out.purpose, items: out.items[:0], fills: out.fills[:0]}
	format := out.Session.Format
	root := Value{r.value, out.purpose == loading}
	switch {
	case !r.isHeader():
		format.Decode(root, out)
	case format.Header != nil:
		format.Header(root, out)
	}
	known := true
	for i := range out.items {
		known = known && out.items[i].Part != IsUnknown && out.items[i].Part != isDamage
	}
	for i := range out.items {
		item := &out.items[i]
		item.place = place{r.at, int32(i), item.Part}
		item.CannotMatch = r.screened && !item.Assembled
		item.understood = item.Kind != thread.Extra || known && item.Part != IsUsage && item.Part != IsDropped && !r.isHeader()
	}
	if out.purpose < describing {
		out.items = slices.DeleteFunc(out.items, func(item Item) bool { return item.Part == IsDropped })
	}
}

func (out *Out) add(item Item, later deferred) *Item {
	item.UnixMilli = Millis(out.Time)
	item.Key, item.Agent, item.StartedBy = out.Key, out.Agent, out.StartedBy
	out.items = append(out.items, item)
	if out.purpose >= describing {
		later.time, later.uuid = out.Time, out.UUID
		out.fills = append(out.fills, later)
	}
	return &out.items[len(out.items)-1]
}

// Event adds an event that is no call. The name is that of a notice or an extra.
func (out *Out) Event(kind thread.Kind, name string, fill Fill) *Item {
	return out.add(Item{Entry: thread.Entry{Kind: kind, Name: name}}, deferred{fill: fill})
}

// Message adds what the person typed or the model said.
func (out *Out) Message(role thread.Role, fill Fill) *Item {
	return out.add(Item{Entry: thread.Entry{Kind: thread.Message, Role: role}}, deferred{fill: fill})
}

// Trimmed returns the fill that sets an event's text to a string without the space around it.
func Trimmed(text Value) Fill {
	return func(e *thread.Event) { e.Text = strings.TrimSpace(text.Str()) }
}

// Literal returns the fill that sets an event's text to one that the decoder has read anyway.
func Literal(text string) Fill {
	return func(e *thread.Event) { e.Text = text }
}

// Text adds an event like entry whose text is a string without the space around it, unless that is blank.
func (out *Out) Text(entry thread.Entry, text Value) {
	if !text.IsBlank() {
		out.add(Item{Entry: entry}, deferred{fill: Trimmed(text)})
	}
}

// Call adds a tool call, whose fill sets Event.Tool. If it also sets a result that may be an error,
// the decoder sets MayFail on the item.
func (out *Out) Call(id, name string, action thread.Action, fill Fill) *Item {
	entry := thread.Entry{Kind: thread.ToolCall, Name: cmp.Or(name, unnamed), Action: action}
	return out.add(Item{Entry: entry, ID: id}, deferred{fill: fill})
}

// unnamed is the name of a call that records none.
const unnamed = "unknown"

// ToolCall is Call for a tool of Format.Tools whose input needs no more than the table does.
func (out *Out) ToolCall(id, name string, input Value) *Item {
	table := out.Session.Format.Tools
	return out.Call(id, name, table.ActionOf(name), func(e *thread.Event) { e.Tool = table.New(name, id, input.Raw()) })
}

// Result adds the result of a call. Its fill is given the call's event, in which Tool.Result is
// ready and has the time. The decoder clears MayFail on the item where that is cheap to know, and
// sets Name if the record names the tool.
func (out *Out) Result(id string, fill Fill) *Item {
	return out.add(Item{Entry: thread.Entry{MayFail: true}, Part: IsResult, ID: id}, deferred{fill: fill})
}

// Mark adds a note for Fix, such as a rewind.
func (out *Out) Mark(tag string) *Item { return out.add(Item{Part: IsMark, Tag: tag}, deferred{}) }

// Subagent announces the subagent in Out.Agent. fill gives its type and description.
func (out *Out) Subagent(fill func(*thread.Subagent)) *Item {
	return out.add(Item{Part: isSubagent}, deferred{subagent: fill})
}

// Usage adds the tokens of one request, with Out.Time unless they have a time. read is called at
// once if usage was asked for; if not, it never is, and the item is left out of the skeleton.
func (out *Out) Usage(read func() thread.Usage) *Item {
	item := out.add(Item{Part: IsDropped}, deferred{})
	if out.purpose == scanningWithUsage {
		usage := read()
		usage.Time = cmp.Or(usage.Time, out.Time)
		item.Part, item.Usage = IsUsage, &usage
	}
	return item
}

// WithoutCached takes the cached tokens out of an input count that includes them.
func WithoutCached(usage thread.Usage) thread.Usage {
	usage.Input = max(usage.Input-usage.CacheRead-usage.CacheWrite, 0)
	return usage
}

// Unknown counts a type of record or block that the decoder does not know. It adds no event.
func (out *Out) Unknown(kind string) { out.add(Item{Part: IsUnknown, Tag: kind}, deferred{}) }

// Damaged says that the record is skipped as malformed.
func (out *Out) Damaged() { out.add(Item{Part: isDamage}, deferred{}) }

// First gives facts of the session of which the earliest record decides. set is called at once if
// the session is being described, and else never; the fields that it leaves zero say nothing.
func (out *Out) First(set func(*thread.Session)) {
	if out.purpose == describing {
		set(&out.facts.first)
	}
}

// Latest is First for facts of which the latest record decides.
func (out *Out) Latest(set func(*thread.Session)) {
	if out.purpose == describing {
		set(&out.facts.latest)
	}
}
