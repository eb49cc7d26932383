package cursor

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// A sequence numbers the events of messages and pairs calls with results. It keeps only where each
// is, and decodes a message again when one of its events is loaded.
type sequence struct {
	thread.Thread
	fetch func(message int) (gjson.Result, thread.Origin, error)
	close func() error

	messages int
	slots    []slot
	waiting  []waitingCall
	gap      bool // a message is missing before the next event
	known    bool // some message had a role
}

type place struct{ message, piece int }

type slot struct {
	event  place
	result *place
}

type waitingCall struct {
	id, name string
	slot     int
}

func newSequence() *sequence {
	return &sequence{close: func() error { return nil }}
}

// add takes the next message, and keeps none of its bytes.
func (s *sequence) add(message gjson.Result, screened bool) {
	s.known = s.known || message.Get("role").Str != ""
	for i, p := range piecesOf(message) {
		at := place{s.messages, i}
		if p.isResult && s.pair(&p, at, screened) {
			continue
		}
		entry := thread.EntryOf(&p.Event)
		entry.Name, entry.CannotMatch, entry.Gap, s.gap = strings.Clone(entry.Name), screened, s.gap, false
		s.Entries, s.slots = append(s.Entries, entry), append(s.slots, slot{event: at})
		switch {
		case p.unknown != "":
			s.Unknown.Add(strings.Clone(p.unknown))
		case p.Role == thread.User:
			s.waiting = nil
		case p.Tool != nil && !p.isResult:
			s.waiting = append(s.waiting, waitingCall{strings.Clone(p.Tool.CallID), entry.Name, len(s.slots) - 1})
		}
	}
	s.messages++
}

// pair gives a result to the call with its id, or where either has none to the oldest of its tool.
// One without a name too answers the latest message, since most calls never get a result.
func (s *sequence) pair(result *piece, at place, screened bool) bool {
	i := slices.IndexFunc(s.waiting, func(call waitingCall) bool {
		if call.id != "" && result.Tool.CallID != "" {
			return call.id == result.Tool.CallID
		}
		latest := s.slots[call.slot].event.message == s.slots[s.waiting[len(s.waiting)-1].slot].event.message
		return call.name == result.Name || result.Name == "unknown" && latest
	})
	if i < 0 {
		return false
	}
	call := s.waiting[i].slot
	s.waiting, s.slots[call].result = slices.Delete(s.waiting, i, i+1), &at
	entry := &s.Entries[call]
	entry.MayFail, entry.CannotMatch = result.Failed() || entry.Action == thread.Shell, entry.CannotMatch && screened
	return true
}

// finish returns the thread.
func (s *sequence) finish(path string) *thread.Thread {
	if s.Loader = s; !s.known && s.messages > 0 {
		s.Warnings = append(s.Warnings, reader.NotUnderstood(path))
	}
	return &s.Thread
}

func (s *sequence) Load(ref int, _ thread.Detail) (thread.Event, error) {
	slot := s.slots[ref-1]
	event, err := s.decode(slot.event)
	if err != nil || slot.result == nil {
		return event, err
	}
	result, err := s.decode(*slot.result)
	if err != nil {
		return event, err
	}
	if event.Tool == nil || result.Tool == nil || result.Tool.Result == nil {
		return event, jsonl.ErrChanged
	}
	answer(event.Tool, result.Tool)
	return event, nil
}

func (s *sequence) decode(at place) (thread.Event, error) {
	message, origin, err := s.fetch(at.message)
	if err != nil {
		return thread.Event{}, err
	}
	pieces := piecesOf(message)
	if at.piece >= len(pieces) {
		return thread.Event{}, jsonl.ErrChanged
	}
	pieces[at.piece].Origin = origin
	return pieces[at.piece].Event, nil
}

func (s *sequence) Close() error { return s.close() }
