package archive

import (
	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"clew/thread"
)

// A fingerprint is what tells whether an event of one version is an event of another. It holds no text.
type fingerprint struct {
	shape    uint64 // kind, role and name; for a call, its input too
	id       uint64 // of the record and of the call; 0 if neither has one
	unique   bool   // no unrelated event has this id
	time     int64  // 0 if not recorded
	text     digest
	result   digest
	answered bool
}

// A digest stands for a text.
type digest struct {
	length int
	sum    uint64
}

func digestOf(text string) digest { return digest{len(text), xxhash.Sum64String(text)} }

// begins reports whether text starts with the one that d stands for, as a reply does that was
// copied while it was still streaming.
func (d digest) begins(text string) bool {
	return len(text) >= d.length && xxhash.Sum64String(text[:d.length]) == d.sum
}

func fingerprintOf(e *thread.Event) fingerprint {
	p := fingerprint{unique: e.UUID != "", text: digestOf(e.Text)}
	p.shape = xxhash.Sum64String(e.Kind.String() + "\x00" + e.Role.String() + "\x00" + e.Name)
	if !e.Time.IsZero() {
		p.time = e.Time.UnixMilli()
	}
	id := e.UUID
	if e.Tool != nil {
		id += e.Tool.CallID
		p.shape += sumOfJSON(gjson.ParseBytes(e.Tool.Input), 0)
		if e.Tool.Result != nil {
			p.answered, p.result = true, digestOf(e.Tool.Result.Text)
		}
	}
	if id != "" {
		p.id = xxhash.Sum64String(id)
	}
	return p
}

// sumOfJSON does not depend on spacing, escapes or the order of keys, which a rewrite may change.
func sumOfJSON(value gjson.Result, depth int) (sum uint64) {
	const deepest = 16
	if value.Type != gjson.JSON || depth == deepest {
		return xxhash.Sum64String(value.String())
	}
	for key, member := range value.ForEach {
		sum += (xxhash.Sum64String(key.String()) | 1) * (sumOfJSON(member, depth+1) + 1)
	}
	return sum
}

func (p fingerprint) isAnonymous() bool { return !p.unique && p.time == 0 }

// is reports whether a later event, with that text, is this one again. Within a run of events that
// match, a time may differ, since some clients stamp a reply again when it ends.
func (p fingerprint) is(later fingerprint, text string, inRun bool) bool {
	switch {
	case p.shape != later.shape || !p.text.begins(text):
		return false
	case p.time != 0 && p.time == later.time:
		return true // a rewrite may give it a new id
	case p.id != later.id:
		return false
	}
	return p.unique || p.time == 0 || later.time == 0 || inRun
}

// A matcher finds the events of a later version, in order, among those of the earlier ones. In doubt
// it finds nothing: an event may then be shown twice, and is never lost.
type matcher struct {
	earlier []fingerprint
	taken   []bool
	byKey   map[matchKey][]int
	next    int  // the place after the last match
	inRun   bool // the last event had a match
}

type matchKey struct {
	shape, id, text uint64
	time            int64
}

// keys returns those under which an event is sought: its id, and its words with its time.
func (p fingerprint) keys() []matchKey {
	byWords := matchKey{shape: p.shape, text: p.text.sum, time: p.time}
	if p.unique {
		return []matchKey{{shape: p.shape, id: p.id}, byWords}
	}
	return []matchKey{byWords}
}

func newMatcher(earlier []fingerprint) *matcher {
	m := &matcher{earlier: earlier, taken: make([]bool, len(earlier)), byKey: make(map[matchKey][]int, len(earlier))}
	for i, p := range earlier {
		for _, key := range p.keys() {
			m.byKey[key] = append(m.byKey[key], i)
		}
	}
	return m
}

// match returns the place of the next event among the earlier ones, or -1 if it is new.
func (m *matcher) match(e *thread.Event, p fingerprint) int {
	at := m.find(e, p)
	m.inRun = at >= 0
	if at >= 0 {
		m.taken[at], m.next = true, at+1
	}
	return at
}

func (m *matcher) find(e *thread.Event, p fingerprint) int {
	inRun := m.inRun && e.Role != thread.User
	if m.next < len(m.earlier) && !m.taken[m.next] && m.earlier[m.next].is(p, e.Text, inRun) {
		return m.next
	}
	// With neither id nor time, a few words such as "go on" may well have been said again.
	const distinctive = 32
	if p.isAnonymous() && p.id == 0 && !m.inRun && p.text.length < distinctive {
		return -1
	}
	for _, key := range p.keys() {
		places := m.byKey[key]
		for len(places) > 0 && (m.taken[places[0]] || p.isAnonymous() && places[0] < m.next) {
			places = places[1:]
		}
		m.byKey[key] = places
		for _, at := range places {
			if !m.taken[at] && m.earlier[at].is(p, e.Text, false) {
				return at
			}
		}
	}
	return -1
}
