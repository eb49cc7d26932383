package kit

import (
	"cmp"
	"context"
	"slices"

	"clew/reader"
	"clew/thread"
)

// A Skeleton is the items of a session's records, in order. Format.Fix may change, drop, join, move
// and copy them: each still knows where it is recorded.
type Skeleton struct {
	Context  context.Context
	Session  *Session
	Items    []Item
	Warnings []thread.Warning
	// WithUsage says that usage was asked for. Without it, no item is IsUsage.
	WithUsage bool

	loader *loader
}

// Warn adds a warning about the session's transcript.
func (sk *Skeleton) Warn(code, message string) {
	sk.Warnings = append(sk.Warnings, thread.Warning{Code: code, Path: sk.Session.Path, Message: message})
}

// AddUsage adds to the main thread's usage what is recorded elsewhere.
func (sk *Skeleton) AddUsage(usage thread.Usage) {
	sk.Items = append(sk.Items, Item{Part: IsUsage, Usage: &usage})
}

// Load decodes the event of an item, for the few that Fix cannot judge otherwise.
func (sk *Skeleton) Load(item *Item) (thread.Event, error) {
	return sk.loader.load(&item.Entry, stepOf(item), thread.Plain)
}

// Record reads the record of an item again.
func (sk *Skeleton) Record(item *Item) (Value, error) {
	r, err := sk.loader.records.fetch(item.place.record)
	return Value{r.value, true}, err
}

// scan returns the session's fixed skeleton. The caller closes its loader, or has a thread do so.
func (s *Session) scan(ctx context.Context, options reader.Options) (*Skeleton, error) {
	records, err := s.Records.open(ctx, s)
	if err != nil {
		return nil, err
	}
	return s.scanWith(ctx, records, options, nil)
}

// scanWith takes over records. It shows the items to beforeFix, if that is set.
func (s *Session) scanWith(ctx context.Context, records recordReader, options reader.Options, beforeFix func([]Item)) (*Skeleton, error) {
	if s.Format.Assembled {
		options.Filter = nil
	}
	sk := &Skeleton{Context: ctx, Session: s, WithUsage: options.Usage, loader: newLoader(s, records)}
	var err error
	sk.Items, sk.Warnings, err = records.scan(ctx, options)
	if err == nil && beforeFix != nil {
		beforeFix(sk.Items)
	}
	if err == nil && s.Format.Fix != nil {
		err = s.Format.Fix(sk)
	}
	if err != nil {
		_ = records.Close()
		return nil, err
	}
	return sk, nil
}

// thread returns the thread of one agent, which takes over the loader.
func (sk *Skeleton) thread(agent string, options reader.Options) (*thread.Thread, error) {
	t := &thread.Thread{Loader: sk.loader, Warnings: sk.Warnings}
	understood, strange := false, false
	for i := range sk.Items {
		item := &sk.Items[i]
		understood, strange = understood || item.understood, strange || item.Part == IsUnknown
		switch {
		case item.Agent != agent:
		case item.Part == IsUnknown:
			t.Unknown.Add(item.Tag)
		case item.Part == IsUsage:
			t.Usage = append(t.Usage, *item.Usage)
		}
	}
	if strange && !understood {
		t.Warnings = append(t.Warnings, reader.NotUnderstood(sk.Session.Path))
	}

	events, err := sk.events(agent)
	if err != nil {
		_ = sk.loader.Close()
		return nil, err
	}
	t.Entries = make([]thread.Entry, len(events))
	steps := make([]step, len(events))
	for i, item := range events {
		t.Entries[i], steps[i] = item.Entry, stepOf(item)
		t.Entries[i].CannotMatch = item.CannotMatch && (!item.Spills || !options.Spilled)
	}
	entries := t.Entries
	sk.loader.stepAt = func(ref int) (*thread.Entry, step, error) { return &entries[ref-1], steps[ref-1], nil }
	return t, nil
}

// events returns the items of one agent that get a ref, with results paired and subagents linked.
func (sk *Skeleton) events(agent string) ([]*Item, error) {
	p := pairer{format: sk.Session.Format, latest: map[string]*waitingCall{}}
	inline := map[string]bool{"": true}
	for i := range sk.Items {
		item := &sk.Items[i]
		if item.Agent == agent {
			p.add(item)
		}
		if inline[item.Agent] || item.Part == IsDropped {
			continue
		}
		inline[item.Agent] = true
		if call := p.latest[item.StartedBy]; call != nil && item.StartedBy != "" && call.Subagent == "" {
			call.Subagent = item.Agent
		}
	}
	return p.events, sk.linkChildren(p.events, inline)
}

// A pairer gathers the events of one thread, and joins each result to its call.
type pairer struct {
	format *Format
	events []*Item
	latest map[string]*waitingCall // by id; some providers reuse ids
	queue  []*waitingCall          // for InOrder
}

type waitingCall struct {
	*Item
	answered bool
}

func (p *pairer) add(item *Item) {
	switch {
	case item.Part == IsResult:
		p.addResult(item)
	case item.IsCall():
		if earlier := p.latest[item.ID]; item.Echo && earlier != nil && !earlier.answered {
			return
		}
		call := &waitingCall{item, slices.ContainsFunc(item.joined, func(at place) bool { return at.part == IsResult })}
		p.latest[item.ID], p.events = call, append(p.events, item)
		if p.format.Pairing == InOrder && !call.answered {
			p.queue = append(p.queue, call)
		}
	case item.Part == IsEvent:
		if item.IsPrompt() {
			p.queue = nil
		}
		p.events = append(p.events, item)
	}
}

func (p *pairer) addResult(result *Item) {
	var call *waitingCall
	if p.format.Pairing == ByID {
		call = p.latest[result.ID]
	} else if len(p.queue) > 0 {
		call, p.queue = p.queue[0], p.queue[1:]
	}
	switch {
	case call != nil && !call.answered:
		call.Join(result)
		call.answered = true
	case p.format.Orphans == OrphanIsCall:
		result.Kind, result.Name = thread.ToolCall, cmp.Or(result.Name, unnamed)
		result.Action = p.format.Tools.ActionOf(result.Name)
		p.events = append(p.events, result)
	case p.format.Orphans == OrphanIsExtra:
		result.MayFail = false
		p.events = append(p.events, result)
	}
}
