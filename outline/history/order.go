package history

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"clew/reader/catalog"
	"clew/thread"
)

// A moment places an event among those of other threads, in Unix milliseconds.
type moment struct {
	at       int64 // the best guess, which never falls within a thread
	from, to int64 // it happened between these
}

func (m moment) overlaps(other moment) bool {
	return m.at == other.at || m.from < other.to && other.from < m.to
}

// A clock gives the moments of one thread's events, which it is asked for in rising order.
type clock struct {
	entries     []thread.Entry
	passed      int   // the number of entries that started accounts for
	later       int   // index of the first entry after those with a later time
	started, at int64 // the latest recorded time so far, and the last guess
	end         int64
}

func newClock(c *catalog.Thread) *clock {
	k := &clock{entries: c.Entries, end: c.Session.LastActivity.UnixMilli()}
	if !c.Session.Created.IsZero() && !slices.ContainsFunc(c.Entries, func(e thread.Entry) bool { return e.UnixMilli != 0 }) {
		k.started = c.Session.Created.UnixMilli()
	}
	return k
}

// of bounds a call by its own time and its result's, and failing those by the events around it.
func (k *clock) of(e *thread.Event) moment {
	for ; k.passed < e.Ref; k.passed++ {
		k.started = max(k.started, k.entries[k.passed].UnixMilli)
	}
	if e.Tool != nil && e.Tool.Result != nil && !e.Tool.Result.Time.IsZero() {
		k.at = max(k.at, k.started, e.Tool.Result.Time.UnixMilli())
		return moment{k.at, k.started, k.at}
	}
	for k.later = max(k.later, e.Ref); k.later < len(k.entries) && k.entries[k.later].UnixMilli <= k.started; {
		k.later++
	}
	to := k.end
	if k.later < len(k.entries) {
		to = k.entries[k.later].UnixMilli
	}
	k.at = max(k.at, cmp.Or(k.started, to))
	return moment{k.at, k.started, max(to, k.at)}
}

// A callKey holds what the copies of a call in forks may have in common.
type callKey struct {
	uuid, id  string
	unixMilli int64
	input     [sha256.Size]byte
}

func keyOf(e *thread.Event) callKey {
	key := callKey{uuid: e.UUID, unixMilli: thread.EntryOf(e).UnixMilli}
	if e.Tool == nil {
		key.input = sha256.Sum256([]byte(e.Text))
	} else {
		key.id, key.input = e.Tool.CallID, sha256.Sum256(thread.PlainInput(e.Tool.Input))
	}
	return key
}

// originals tells the calls that were made from the copies of them in forks. It is shown sessions
// in the order of byOrigin.
type originals struct {
	first    map[likeness]thread.Address
	families map[string]string // a session's id -> that of the session that it descends from
}

type likeness struct {
	callKey
	family string
}

// leastRandomID is the length from which a call's id is taken for more than a counter.
const leastRandomID = 12

// of returns the address at which an operation's call was really made.
func (o *originals) of(op *Operation) thread.Address {
	if o.first == nil {
		o.first, o.families = map[likeness]thread.Address{}, map[string]string{}
	}
	session, call := op.Session, op.call
	family := cmp.Or(o.families[session.ForkedFrom], session.ForkedFrom, session.ID)
	o.families[session.ID] = family

	// A client that copies a call keeps its record's id, or its time, or at least its own id.
	var signs []likeness
	if call.uuid != "" {
		signs = append(signs, likeness{callKey: callKey{uuid: call.uuid, id: call.id, input: call.input}})
	}
	if call.id != "" && call.unixMilli != 0 {
		signs = append(signs, likeness{callKey: callKey{id: call.id, unixMilli: call.unixMilli, input: call.input}})
	}
	if len(call.id) >= leastRandomID {
		signs = append(signs, likeness{callKey{id: call.id, input: call.input}, family})
	}
	for _, sign := range signs {
		if first, seen := o.first[sign]; !seen {
			o.first[sign] = op.Address
		} else if !sameThread(first, op.Address) {
			return first
		}
	}
	return op.Address
}

func sameThread(a, b thread.Address) bool { return a.Session == b.Session && a.Subagent == b.Subagent }

// byOrigin puts a session before its forks, as far as that can be told.
func byOrigin(a, b *thread.Session) int {
	return cmp.Or(
		cmp.Compare(min(len(a.ForkedFrom), 1), min(len(b.ForkedFrom), 1)),
		a.Created.Compare(b.Created), a.LastActivity.Compare(b.LastActivity), cmp.Compare(a.HexID, b.HexID),
	)
}
