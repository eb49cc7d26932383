package goose

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A file is a session from before the database.
type file struct {
	location reader.Location
	size     int64
}

func inFiles(ctx context.Context, dir string, imported map[string]bool, warn reader.Warn) (handles []reader.Handle) {
	const mostStrangers = 20 // before the first session; then the folder is somebody else's
	previous, strangers := "", 0
	for _, entry := range kit.ReadDir(dir, warn) {
		id, isLog := strings.CutSuffix(jsonl.PlainName(entry.Name()), ".jsonl")
		if !isLog || imported[id] || id == previous { // a plain file sorts just before its packed twin
			continue
		}
		previous = id
		path := filepath.Join(dir, entry.Name())
		switch found, err := findFile(ctx, path); {
		case ctx.Err() != nil:
			return handles
		case err != nil:
			warn(reader.Unreadable(path, err))
		case found != nil:
			handles = append(handles, found)
		case len(handles) == 0 && filepath.Base(dir) != "sessions":
			if strangers++; strangers == mostStrangers {
				return nil
			}
		}
	}
	return handles
}

// findFile returns nil unless a message of goose's is among the first records.
func findFile(ctx context.Context, path string) (found *file, err error) {
	f, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	tries := 3
	report, err := f.Each(ctx, jsonl.Options{}, func(r *jsonl.Record) bool {
		if r.Get("role").IsString() && r.Get("created").Peek().Type == gjson.Number && r.Get("content").IsArray() {
			id := strings.TrimSuffix(jsonl.PlainBase(path), ".jsonl")
			key := keyOf(id, parseTime(r.Get("created").Peek().String()))
			found = &file{reader.Location{ID: id, Key: key, Path: path, Modified: f.ModTime}, f.Size}
		}
		tries--
		return found == nil && tries > 0
	})
	if found == nil && err == nil && report.OverLimit > 0 {
		err = errors.New(report.Warnings(path)[0].Message)
	}
	return found, err
}

// messageOf returns nil for the header.
func messageOf(line gjson.Result, span jsonl.Span) *message {
	role := line.Get("role").Str
	if role == "" {
		return nil
	}
	return &message{
		at: locator{span: span}, id: line.Get("id").Str, role: role, time: parseTime(line.Get("created").String()),
		content: line.Get("content"), metadata: line.Get("metadata"),
	}
}

func (h *file) Location() reader.Location { return h.location }

func (h *file) Files(context.Context, reader.Scope) []string { return []string{h.location.Path} }

func (h *file) MayMatch(ctx context.Context, filter reader.Prefilter, _ reader.Scope) (bool, error) {
	return jsonl.Contains(ctx, h.location.Path, filter)
}

func (h *file) Describe(ctx context.Context) (thread.Session, error) {
	session := thread.Session{ID: h.location.ID, Size: h.size}
	f, err := jsonl.Open(h.location.Path)
	if err != nil {
		return session, err
	}
	defer f.Close()
	_, err = f.Each(ctx, jsonl.Options{}, func(r *jsonl.Record) bool {
		line := r.JSON()
		if m := messageOf(line, r.Span); m != nil {
			if session.FirstPrompt = m.prompt(); session.Created.IsZero() {
				session.Created = m.time
			}
		} else if session.Project == "" {
			session.Project, session.Title = line.Get("working_dir").Str, title(line.Get("description").Str)
		}
		return session.FirstPrompt == ""
	})
	if err != nil {
		return session, err
	}
	err = f.Backward(ctx, func(r *jsonl.Record) bool {
		session.LastActivity = parseTime(r.Get("created").Peek().String())
		return session.LastActivity.IsZero()
	})
	return session, err
}

func (h *file) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	f, err := jsonl.Open(h.location.Path)
	if err != nil {
		return nil, err
	}
	b, malformed := newBuilder(options), jsonl.Report{}
	var total thread.Usage
	report, err := f.Each(ctx, jsonl.Options{Tuning: options.Tuning}, func(r *jsonl.Record) bool {
		line := r.JSON()
		switch m := messageOf(line, r.Span); {
		case !jsonl.Valid(line.Raw):
			malformed.Damaged, malformed.FirstDamaged = malformed.Damaged+1, cmp.Or(malformed.FirstDamaged, int(r.Span.Line))
		case m != nil:
			b.add(m)
			total.Time = m.time
		case total.Input+total.Output == 0:
			total.Input = cmp.Or(line.Get("accumulated_input_tokens").Int(), line.Get("input_tokens").Int())
			total.Output = cmp.Or(line.Get("accumulated_output_tokens").Int(), line.Get("output_tokens").Int())
		}
		return true
	})
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	report.Damaged, report.FirstDamaged = report.Damaged+malformed.Damaged, cmp.Or(report.FirstDamaged, malformed.FirstDamaged)
	if b.thread.Warnings = report.Warnings(h.location.Path); total.Input+total.Output > 0 {
		b.thread.Usage = []thread.Usage{total}
	}
	fetch := func(at locator) (*message, error) {
		line, err := f.Fetch(at.span)
		if m := messageOf(line, at.span); m != nil && err == nil {
			return m, nil
		}
		return nil, cmp.Or(err, jsonl.ErrChanged)
	}
	return b.finish(h.location.Path, fetch, f.Close), nil
}
