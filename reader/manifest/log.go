package manifest

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A log is one session's file.
type log struct {
	*logs
	location reader.Location
	size     int64
}

func (h *log) Location() reader.Location { return h.location }

func (h *log) Files(context.Context, reader.Scope) []string { return []string{h.location.Path} }

func (h *log) MayMatch(ctx context.Context, filter reader.Prefilter, _ reader.Scope) (bool, error) {
	return jsonl.Contains(ctx, h.location.Path, filter)
}

func (h *log) Describe(ctx context.Context) (thread.Session, error) {
	session := thread.Session{Size: h.size}
	f, err := jsonl.Open(h.location.Path)
	if err != nil {
		return session, err
	}
	defer f.Close()
	seen, spoken := 0, false
	_, err = f.Each(ctx, jsonl.Options{}, func(r *jsonl.Record) bool {
		seen++
		session.Project = cmp.Or(session.Project, strings.TrimSpace(h.cwd.in(r).String()))
		session.Created = cmp.Or(session.Created, h.timeOf(r))
		role := h.speaker(r)
		if spoken = spoken || role != thread.NoRole; role == thread.User && session.FirstPrompt == "" {
			session.FirstPrompt = strings.Clone(textOf(h.text.in(r).Peek()))
		}
		wanting := h.cwd != nil && session.Project == "" || h.time != nil && session.Created.IsZero()
		return h.text != nil && session.FirstPrompt == "" || wanting && seen < headRecords
	})
	switch {
	case err != nil:
		return session, err
	case seen == 0 || !spoken && !h.listsAll:
		return session, reader.ErrNoSession
	case session.Created.IsZero():
		return session, nil
	}
	session.LastActivity, seen = session.Created, 0
	err = f.Backward(ctx, func(r *jsonl.Record) bool {
		at := h.timeOf(r)
		if seen++; at.IsZero() || spoken && h.speaker(r) == thread.NoRole {
			return seen < headRecords
		}
		session.LastActivity, seen = at, -1
		return false
	})
	if seen >= 0 { // the messages have no times of their own
		session.LastActivity = kit.Later(session.Created, h.location.Modified)
	}
	return session, err
}

// textOf returns a string, or the text items of a list.
func textOf(value gjson.Result) string {
	if !value.IsArray() {
		return strings.TrimSpace(value.Str)
	}
	var parts []string
	for _, item := range value.Array() {
		switch item.Get("type").Str {
		case "text":
			parts = append(parts, item.Get("text").Str)
		case "image":
			parts = append(parts, thread.Placeholder("image"))
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// A line is what the skeleton keeps of a message, or of a line with another role.
type line struct {
	unixMilli int64
	role      thread.Role
	screened  bool
	otherRole string
}

func (h *log) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	f, err := jsonl.Open(h.location.Path)
	if err != nil {
		return nil, err
	}
	lines, report, err := jsonl.Skeleton(ctx, f, jsonl.Options{Filter: options.Filter, Tuning: options.Tuning}, func(r *jsonl.Record, lines *jsonl.Items[line]) {
		if role := h.speaker(r); role != thread.NoRole {
			lines.Add(line{unixMilli: kit.Millis(h.timeOf(r)), role: role, screened: r.CannotMatch})
		} else if other := h.role.in(r); !other.IsBlank() && h.roleOf(r) == thread.NoRole {
			lines.Add(line{otherRole: other.String()})
		}
	})
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	loader := &lineLoader{File: f, text: h.text}
	th := &thread.Thread{Loader: loader, Warnings: report.Warnings(h.location.Path)}
	for _, item := range lines {
		if l := item.Value; l.role == thread.NoRole {
			th.Unknown.Add(l.otherRole)
		} else {
			th.Entries = append(th.Entries, thread.Entry{Kind: thread.Message, Role: l.role, UnixMilli: l.unixMilli, CannotMatch: l.screened})
			loader.messages = append(loader.messages, item)
		}
	}
	return th, nil
}

type lineLoader struct {
	*jsonl.File
	text     keyPath
	messages []jsonl.Item[line]
}

func (l *lineLoader) Load(ref int, _ thread.Detail) (thread.Event, error) {
	item := l.messages[ref-1]
	value, err := l.Fetch(item.Span)
	for _, key := range l.text {
		value = member(value, key)
	}
	return thread.Event{
		Kind: thread.Message, Role: item.Value.role, Text: textOf(value), Time: kit.FromMillis(item.Value.unixMilli),
		Origin: thread.Origin{Path: l.Path, Line: int(item.Span.Line)},
	}, err
}

// member takes a key as it stands, and not as one of gjson's paths.
func member(object gjson.Result, key string) gjson.Result { return object.Get(gjson.Escape(key)) }
