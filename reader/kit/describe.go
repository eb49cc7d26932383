package kit

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"clew/reader"
	"clew/thread"
)

// A Description is what the ends of a session's records say of it.
//
// The head is read as far as the first prompt, and on through records that are older than the first,
// as a fork's copies are. The tail is read back to the last reply. Unless the decoder gives them,
// Created is the time of the first record and LastActivity that of the last message, call or result.
type Description struct {
	thread.Session
	// Empty says that there is nothing to list: no event but extras, no unknown record and no damage.
	// A session that is damaged or not understood is listed, so that opening it says so.
	Empty bool
	// HasEvents and Damaged say what the head held, extras included.
	HasEvents, Damaged bool
	// OnlyDamage says that but for the damage it would be Empty.
	OnlyDamage bool
	// Spoken says that a record of the head set Out.Spoken.
	Spoken bool
	// Earliest is the least Created that a record of the head gives.
	Earliest time.Time
	// LastRecord is the time of the last record that has one, whatever it holds.
	LastRecord time.Time
}

// facts are what one record says of its session, or several.
type facts struct{ first, latest thread.Session }

// fillIn gives s the facts of from that it lacks.
func fillIn(s, from *thread.Session) {
	s.Project, s.Branch = cmp.Or(s.Project, from.Project), cmp.Or(s.Branch, from.Branch)
	s.Title, s.FirstPrompt = cmp.Or(s.Title, from.Title), cmp.Or(s.FirstPrompt, from.FirstPrompt)
	s.Created, s.LastActivity = cmp.Or(s.Created, from.Created), cmp.Or(s.LastActivity, from.LastActivity)
	s.ForkedFrom, s.ContinuedIn = cmp.Or(s.ForkedFrom, from.ForkedFrom), cmp.Or(s.ContinuedIn, from.ContinuedIn)
	s.Model, s.Mode = cmp.Or(s.Model, from.Model), cmp.Or(s.Mode, from.Mode)
	s.Version, s.Cost = cmp.Or(s.Version, from.Version), cmp.Or(s.Cost, from.Cost)
}

// A describer gathers a Description.
type describer struct {
	Description
	out      Out
	head     facts
	tail     thread.Session
	anywhere thread.Session
	implied  thread.Session // the times and the prompt that the items give
	// How many records have been read at each end.
	headRecords, tailRecords int
	tailBytes                int
	ended                    bool // the tail has reached the last reply, or Format.EndsTail
}

// Describe implements reader.Handle.
func (s *Session) Describe(ctx context.Context) (thread.Session, error) {
	d, err := s.describe(ctx, true)
	if err == nil && s.Format.Describe != nil {
		err = s.Format.Describe(ctx, s, d)
	}
	switch {
	case err != nil:
		return thread.Session{}, err
	case d.Empty:
		return thread.Session{}, reader.ErrNoSession
	}
	return d.Session, nil
}

// StandingPrompt returns the first prompt that Fix has not abandoned, or "". It scans the whole thread.
func (s *Session) StandingPrompt(ctx context.Context) (string, error) {
	sk, err := s.scan(ctx, reader.Options{})
	if err != nil {
		return "", err
	}
	defer sk.loader.Close()
	for i := range sk.Items {
		if item := &sk.Items[i]; item.Part == IsEvent && item.IsPrompt() && !item.Abandoned {
			event, err := sk.Load(item)
			return event.Text, err
		}
	}
	return "", nil
}

func (s *Session) describe(ctx context.Context, withTail bool) (*Description, error) {
	stored := s.Records
	if replay, ok := stored.(Replay); ok && replay.Described != nil {
		stored = replay.Described
	}
	records, err := stored.open(ctx, s)
	if err != nil {
		return nil, err
	}
	defer records.Close()
	d := &describer{Description: Description{Session: s.Known, Empty: true}, out: Out{Session: s, purpose: describing}}
	damaged, err := records.head(ctx, d.fromHead)
	d.Damaged = d.Damaged || damaged
	d.OnlyDamage = d.Empty && d.Damaged
	d.Empty = d.Empty && !d.Damaged
	if err == nil && withTail && !d.Empty && !s.Format.HeadOnly {
		err = records.tail(ctx, d.fromTail)
	}
	if err == nil && withTail && len(s.Format.Anywhere) > 0 {
		err = d.fromAnywhere(ctx, records)
	}
	d.Session = *d.known()
	d.ID = s.ID
	return &d.Description, err
}

// known returns all that is known so far.
func (d *describer) known() *thread.Session {
	known := d.Session
	for _, from := range []*thread.Session{&d.anywhere, &d.tail, &d.head.latest, &d.head.first, &d.implied} {
		fillIn(&known, from)
	}
	return &known
}

// replace gives s the facts of from, and leaves it those that from lacks.
func replace(s *thread.Session, from thread.Session) {
	fillIn(&from, s)
	*s = from
}

func (d *describer) fromHead(r record) bool {
	out := &d.out
	out.decode(r)
	fillIn(&d.head.first, &out.facts.first)
	replace(&d.head.latest, out.facts.latest)
	d.implied.Created = cmp.Or(d.implied.Created, out.Time)
	if created := out.facts.first.Created; d.Earliest.IsZero() || !created.IsZero() && created.Before(d.Earliest) {
		d.Earliest = created
	}
	d.Spoken = d.Spoken || out.Spoken
	d.Empty = d.Empty && !out.Spoken
	for i := range out.items {
		item := &out.items[i]
		d.HasEvents = d.HasEvents || item.Part == IsEvent || item.Part == IsResult
		d.Damaged = d.Damaged || item.Part == isDamage
		d.Empty = d.Empty && item.Kind == thread.Extra && item.Part != IsUnknown && item.Part != IsResult
		if item.IsPrompt() && !item.Abandoned && item.inMainThread() && d.implied.FirstPrompt == "" && out.fills[i].fill != nil {
			event := thread.Event{Kind: item.Kind, Role: item.Role}
			out.fills[i].fill(&event)
			d.implied.FirstPrompt = thread.Ends(event.Text)
		}
	}
	d.headRecords++
	if readOn := out.Session.Format.ReadOn; readOn != nil {
		return readOn(d.known(), d.headRecords)
	}
	isCopy := !out.Time.IsZero() && out.Time.Before(d.implied.Created)
	return d.implied.FirstPrompt == "" || isCopy
}

func (item *Item) inMainThread() bool { return item.Agent == "" && item.StartedBy == "" }

func (item *Item) isReply() bool {
	return item.inMainThread() && (item.Role == thread.Assistant || item.Kind == thread.ToolCall && !item.Echo)
}

// longestTail bounds the search for the last reply, in records.
const longestTail = 2000

func (d *describer) fromTail(r record) bool {
	out := &d.out
	out.decode(r)
	fillIn(&d.tail, &out.facts.latest)
	if r.isHeader() {
		fillIn(&d.head.first, &out.facts.first)
		return true
	}
	var active time.Time
	endsTail := out.Session.Format.EndsTail
	if endsTail == nil {
		endsTail = (*Item).isReply
	}
	for i := range out.items {
		item := &out.items[i]
		if item.Kind == thread.Message || item.Kind == thread.ToolCall || item.Part == IsResult {
			active = Later(active, out.fills[i].time)
		}
		d.ended = d.ended || endsTail(item)
	}
	d.implied.LastActivity = cmp.Or(d.implied.LastActivity, active)
	d.LastRecord = cmp.Or(d.LastRecord, out.Time)
	d.tailRecords++
	d.tailBytes += len(r.value.Written())
	if readBack := out.Session.Format.ReadBack; readBack != nil && readBack(&d.tail, d.tailBytes) {
		return true
	}
	return !d.ended && d.tailRecords < longestTail
}

// fromAnywhere decodes the records that hold one of Format.Anywhere.
func (d *describer) fromAnywhere(ctx context.Context, records recordReader) error {
	s := d.out.Session
	if needed := s.Format.AnywhereIf; needed != nil && !needed(s, d.known()) {
		return nil
	}
	filter := AnyOf(s.Format.Anywhere...)
	if found, err := s.Records.mayMatch(ctx, s, filter); !found && err == nil {
		return nil
	}
	_, err := records.head(ctx, func(r record) bool {
		if filter.Index(r.value.Written()) >= 0 {
			d.out.decode(r)
			fillIn(&d.head.first, &d.out.facts.first)
			replace(&d.anywhere, d.out.facts.latest)
		}
		return true
	})
	return err
}

// AnyOf returns a prefilter that accepts the lines that hold one of the markers, or an escaped letter, which could
// be part of one.
func AnyOf(markers ...string) reader.Prefilter {
	filter := &anyOf{}
	for _, text := range markers {
		filter.markers = append(filter.markers, []byte(text))
	}
	return filter
}

type anyOf struct{ markers [][]byte }

func (a *anyOf) Index(raw []byte) int {
	first := escapedLetter(raw)
	for _, marker := range a.markers {
		if at := bytes.Index(raw, marker); at >= 0 && (first < 0 || at < first) {
			first = at
		}
	}
	return first
}

// escapedLetter returns the place of the first escape from \u0040 to \u007f, or -1.
func escapedLetter(raw []byte) int {
	for from := 0; ; {
		at := bytes.Index(raw[from:], []byte("u00"))
		if at < 0 {
			return -1
		}
		at += from
		from = at + len("u00")
		if at > 0 && raw[at-1] == '\\' && from < len(raw) && '4' <= raw[from] && raw[from] <= '7' {
			return at
		}
	}
}

// UntilModel is the Format.ReadBack of a client in which not every reply names its model.
func UntilModel(tail *thread.Session, bytes int) bool { return tail.Model == "" && bytes < 256<<10 }
