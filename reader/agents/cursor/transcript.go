package cursor

import (
	"context"
	"errors"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A logTranscript is the path of a .jsonl transcript.
type logTranscript string

func (l logTranscript) path() string    { return string(l) }
func (l logTranscript) files() []string { return []string{l.path()} }

func (l logTranscript) mayMatch(ctx context.Context, filter reader.Prefilter) (bool, error) {
	return jsonl.Contains(ctx, l.path(), filter)
}

// isLogTranscript reports whether a file opens with a role beside its message, where other agents
// have it inside.
func isLogTranscript(ctx context.Context, path string) (ours bool) {
	_, _ = jsonl.EachIn(ctx, path, jsonl.Options{To: 1 << 20}, func(r *jsonl.Record) bool { // what cannot be read is not claimed
		ours = r.Get("role").IsString() && r.Get("message", "content").Exists() && !r.Get("type").Exists() && !r.Get("message", "role").Exists()
		return !ours && r.Span.Line < 5
	})
	return ours
}

func (l logTranscript) describe(ctx context.Context) (s thread.Session, err error) {
	f, err := jsonl.Open(l.path())
	if err != nil {
		return s, err
	}
	defer f.Close()
	events := false
	report, err := f.Each(ctx, jsonl.Options{}, func(r *jsonl.Record) bool {
		events = events || r.Get("type").String() != "turn_ended"
		prompt, found := promptIn(r.JSON())
		s.FirstPrompt, s.Created = prompt.Text, prompt.Time
		return !found
	})
	switch {
	case err != nil:
		return s, err
	case !events && report.Skipped():
		return s, errors.New("none of its lines is a whole record")
	case !events:
		return s, reader.ErrNoSession
	}
	err = f.Backward(ctx, func(r *jsonl.Record) bool {
		prompt, found := promptIn(r.Root().Peek())
		s.LastActivity = prompt.Time
		return !found
	})
	return s, err
}

func (l logTranscript) open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	f, err := jsonl.Open(l.path())
	if err != nil {
		return nil, err
	}
	var spans []jsonl.Span
	s := newSequence()
	s.close = f.Close
	s.fetch = func(i int) (gjson.Result, thread.Origin, error) {
		message, err := f.Fetch(spans[i])
		return message, thread.Origin{Path: f.Path, Line: int(spans[i].Line)}, err
	}
	report, err := f.Each(ctx, jsonl.Options{Filter: options.Filter, Tuning: options.Tuning}, func(r *jsonl.Record) bool {
		spans = append(spans, r.Span)
		s.add(r.Root().Peek(), r.CannotMatch)
		return true
	})
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	s.Warnings = report.Warnings(f.Path)
	return s.finish(f.Path), nil
}

// A promptList is the path of a prompt_history.json.
type promptList string

func (p promptList) path() string    { return string(p) }
func (p promptList) files() []string { return []string{p.path()} }

func (p promptList) mayMatch(ctx context.Context, filter reader.Prefilter) (bool, error) {
	return jsonl.Contains(ctx, p.path(), filter)
}

func (p promptList) describe(ctx context.Context) (thread.Session, error) {
	return describeWhole(ctx, p)
}

func (p promptList) open(context.Context, reader.Options) (*thread.Thread, error) {
	list, warnings, err := jsonl.ReadValue(p.path())
	if err != nil {
		return nil, err
	}
	if len(warnings) > 0 && !list.Get("0").Exists() {
		return nil, errors.New(warnings[0].Message)
	}
	var events []thread.Event
	for _, prompt := range list.Array() {
		if prompt.Str != "" && jsonl.Valid(prompt.Raw) {
			events = append(events, thread.Event{Kind: thread.Message, Role: thread.User, Text: prompt.Str, Origin: thread.Origin{Path: p.path()}})
		}
	}
	t := thread.FromEvents(events)
	t.Warnings = append(warnings, thread.Warning{Code: thread.WarnMissingHistory, Path: p.path(), Message: "only the prompts are shown: no database or transcript holds the replies"})
	return t, nil
}

// describeWhole describes a form that is small enough to be read whole.
func describeWhole(ctx context.Context, f form) (s thread.Session, err error) {
	t, err := f.open(ctx, reader.Options{})
	if err != nil {
		return s, err
	}
	defer t.Close()
	if t.Len() == 0 {
		return s, reader.ErrNoSession
	}
	for i, entry := range t.Entries {
		if entry.Role != thread.User {
			continue
		}
		if s.LastActivity = kit.FromMillis(entry.UnixMilli); s.FirstPrompt == "" {
			first, err := t.Load(i+1, thread.Plain)
			if err != nil {
				return s, err
			}
			s.FirstPrompt, s.Created = first.Text, first.Time
		}
	}
	return s, nil
}
