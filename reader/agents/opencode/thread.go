package opencode

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
	"clew/thread"
)

// A builder makes the skeleton of a thread, holding one message at a time.
type builder struct {
	decoder
	options reader.Options
	thread  thread.Thread
	keys    []key
	places  []place

	revertMessage, revertPart string
	reverted                  bool
	lastPrompt                string
	replayDue                 bool // the context overflowed, so the client stores lastPrompt again
}

// A place is an event's position among those of one message.
type place struct {
	message, event int32
	replay         bool
}

func (f *family) open(ctx context.Context, session listing, options reader.Options) (*thread.Thread, error) {
	var b *builder
	err := f.store.read(ctx, func(v view) error {
		d, err := v.details(session)
		if err != nil {
			return err
		}
		b = &builder{options: options, revertMessage: gjson.Get(d.revert, "messageID").Str, revertPart: gjson.Get(d.revert, "partID").Str}
		b.outline = true
		return b.walk(v, session.id)
	})
	if b == nil || err != nil && !sqlite.IsCorrupt(err) {
		return nil, err
	}
	if err != nil {
		b.thread.Warnings = append(b.thread.Warnings, sqlite.Warning(session.path, err))
	}
	for _, path := range slices.Compact(slices.Clone(b.damaged)) {
		b.thread.Warnings = append(b.thread.Warnings, b.damage(path, session))
	}
	if len(b.unknown) > 0 && !b.understood {
		b.thread.Warnings = append(b.thread.Warnings, reader.NotUnderstood(session.path))
	}
	b.thread.Unknown = b.unknown
	b.thread.Loader = &loader{ctx: context.WithoutCancel(ctx), family: f, entries: b.thread.Entries, keys: b.keys, places: b.places, forkable: session.parent == ""}
	return &b.thread, nil
}

// walk goes on past a damaged page of parts, and returns that error at the end.
func (b *builder) walk(v view, session string) error {
	var corrupt error
	err := v.messages(session, false, func(m message) error {
		parts, err := v.parts(m)
		if sqlite.IsCorrupt(err) {
			corrupt, err = err, nil
		}
		b.add(m, parts)
		return err
	})
	return cmp.Or(err, corrupt)
}

func (b *builder) damage(path string, session listing) thread.Warning {
	message, count := "skipped it: it is not readable as JSON", 1
	if path == session.path {
		message = fmt.Sprintf("skipped rows of session %s that are not valid JSON: %d", session.id, len(b.damaged))
		count = len(b.damaged)
	}
	return thread.Warning{Code: thread.WarnDamaged, Path: path, Message: message, Count: count}
}

func (b *builder) add(m message, parts []record) {
	screened := b.screens(m, parts)
	b.keys = append(b.keys, m.key)
	for i, e := range b.decode(m, parts) {
		at := place{message: int32(len(b.keys) - 1), event: int32(i)}
		if e.Role == thread.User {
			at.replay = b.replayDue && e.Text == b.lastPrompt
			b.lastPrompt = e.Text
		}
		b.replayDue = e.overflow || b.replayDue && e.Role == thread.NoRole && e.Tool == nil
		b.reverted = b.reverted || m.id == b.revertMessage && e.UUID >= b.revertPart
		at.apply(&e.Event)
		entry := thread.EntryOf(&e.Event)
		entry.Abandoned, entry.CannotMatch = b.reverted, screened
		entry.MayFail = entry.MayFail || e.Tool != nil && e.Tool.Result == nil // by the time it is loaded
		b.thread.Entries, b.places = append(b.thread.Entries, entry), append(b.places, at)
	}
	b.reverted = b.reverted || b.revertMessage != "" && m.id == b.revertMessage
	if b.options.Usage {
		if usage, ok := usageOf(m, parts); ok {
			b.thread.Usage = append(b.thread.Usage, usage)
		}
	}
}

func (b *builder) screens(m message, parts []record) bool {
	filter := b.options.Filter
	if filter == nil {
		return false
	}
	if b.options.Spilled {
		filter = orSpilled{filter}
	}
	return !accepts(filter, m.data) && !slices.ContainsFunc(parts, func(part record) bool { return accepts(filter, part.data) })
}

func (p place) apply(e *thread.Event) {
	if p.replay {
		e.Kind, e.Role, e.Name = thread.Extra, thread.NoRole, "replayed_prompt"
	}
}

// unlessDamage lets a listing do with the rows that it could read; Open reports the damage.
func unlessDamage(err error) error {
	if sqlite.IsCorrupt(err) {
		return nil
	}
	return unlessStop(err)
}

// A loader keeps the events of the message that it read last.
type loader struct {
	*family
	ctx     context.Context
	entries []thread.Entry
	keys    []key
	places  []place
	// forkable is false for subagents, several of which may be given one task in one instant.
	forkable bool

	held    []event
	heldKey key
	detail  thread.Detail
}

func (l *loader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	at := l.places[ref-1]
	if key := l.keys[at.message]; l.held == nil || key != l.heldKey || detail != l.detail {
		l.held, l.heldKey, l.detail = nil, key, detail
		if err := l.store.read(l.ctx, l.fetch); unlessDamage(err) != nil {
			return thread.Event{}, err
		}
	}
	if int(at.event) >= len(l.held) || (l.held[at.event].Kind == thread.ToolCall) != (l.entries[ref-1].Kind == thread.ToolCall) {
		return thread.Event{}, jsonl.ErrChanged
	}
	e := l.held[at.event].Event
	if at.apply(&e); l.forkable && !e.Time.IsZero() {
		e.Birth = fmt.Sprint(e.Time.UnixMilli(), ".", at.event) // a fork keeps only the times
	}
	return e, nil
}

func (l *loader) fetch(v view) error {
	m, err := v.message(l.heldKey)
	if err != nil {
		return err
	}
	parts, err := v.parts(m)
	l.held = (&decoder{detail: l.detail, dataDir: l.dataDir}).decode(m, parts)
	return err
}

func (l *loader) Close() error { return nil }
