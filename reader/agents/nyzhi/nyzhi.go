// Package nyzhi reads the sessions of Nyzhi 3.
//
// A session is one JSON document, DATA/nyzhi/sessions/ID.json, that holds "meta" and the messages
// of "thread". It is rewritten on each save, and a compaction discards the earlier messages, so
// refs move when one happens. The client stores no directory, branch, usage, reasoning, subagent
// or time of a message, and marks no result as an error: errors are told from their wording.
//
// The replay logs beside the sessions are not read. Nor are the output and history that the client
// moves into the project's .nyzhi folder; the notes that name them are shown, and give the directory.
package nyzhi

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

type source struct{}

// New returns the source.
func New() reader.Source { return source{} }

func (source) Name() string { return "nyzhi" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	data := env.DataHome()
	if env.OS == "windows" {
		data = env.ConfigHome() // the roaming folder
	}
	return []string{filepath.Join(data, "nyzhi")}
}

func (s source) Find(ctx context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	dir := filepath.Join(root, "sessions")
	for _, entry := range kit.ReadDir(dir, warn) {
		name := jsonl.PlainName(entry.Name())
		id, isJSON := strings.CutSuffix(name, ".json")
		if !isJSON {
			continue
		}
		path, _ := jsonl.Locate(filepath.Join(dir, name))
		if filepath.Base(path) != entry.Name() {
			continue
		}
		if filepath.Base(root) == "nyzhi" {
			handles = append(handles, newSession(id, path))
		} else { // other programs have a sessions folder too
			detected, _ := s.Detect(ctx, path)
			handles = append(handles, detected...)
		}
	}
	return handles
}

func (source) Detect(_ context.Context, path string) ([]reader.Handle, error) {
	head, err := kit.Head(path)
	if err != nil || !strings.HasPrefix(head, "{") || !gjson.Get(head, "meta.message_count").Exists() && !gjson.Get(head, "thread.messages").IsArray() {
		return nil, err
	}
	doc, _, err := jsonl.ReadDocument(path)
	if err != nil {
		return nil, err
	}
	if id := doc.Get("meta.id").Str; id != "" && doc.Get("thread.messages").IsArray() {
		return []reader.Handle{newSession(id, path)}, nil
	}
	return nil, nil
}

type session struct {
	location reader.Location
	size     int64
}

func newSession(id, path string) *session {
	location, size := kit.FileLocation(id, path)
	return &session{location, size}
}

func (s *session) Location() reader.Location { return s.location }

func (s *session) Files(context.Context, reader.Scope) []string { return []string{s.location.Path} }

func (s *session) MayMatch(ctx context.Context, filter reader.Prefilter, _ reader.Scope) (bool, error) {
	return jsonl.Contains(ctx, s.location.Path, filter)
}

func (s *session) Describe(context.Context) (thread.Session, error) {
	d, err := decode(s.location.Path)
	switch {
	case err != nil:
		return thread.Session{}, err
	case len(d.events) == 0 && len(d.warnings) > 0:
		return thread.Session{}, errors.New("it is cut or damaged before its first message")
	case len(d.events) == 0:
		return thread.Session{}, reader.ErrNoSession
	}
	meta := gjson.Parse(strings.Clone(d.doc.Get("meta").Raw)) // copies, so that a listing keeps no document in memory
	return thread.Session{
		ID: s.location.ID, Size: s.size, Project: strings.Clone(d.project), Model: meta.Get("model").Str,
		Title:        title(meta.Get("title").Str, d.events),
		FirstPrompt:  strings.Clone(kit.FirstPrompt(d.events)),
		Created:      kit.ParseTime(cmp.Or(meta.Get("created_at").Str, d.doc.Get("thread.created_at").Str)),
		LastActivity: kit.ParseTime(meta.Get("updated_at").Str),
	}, nil
}

// title drops what the client made of a wrapper or a summary, or cut from the first prompt.
func title(stored string, events []thread.Event) string {
	start, cut := strings.CutSuffix(stored, "...")
	if stored == "untitled" || strings.HasPrefix(stored, "<") || strings.HasPrefix(stored, summaryMark) ||
		cut && strings.HasPrefix(kit.FirstPrompt(events), start) {
		return ""
	}
	return stored
}

func (s *session) Open(context.Context, reader.Options) (*thread.Thread, error) {
	d, err := decode(s.location.Path)
	if err != nil {
		return nil, err
	}
	t := thread.FromEvents(d.events)
	t.Warnings, t.Unknown = d.warnings, d.unknown
	if !d.understood && len(d.events) > 0 {
		t.Warnings = append(t.Warnings, reader.NotUnderstood(s.location.Path))
	}
	return t, nil
}
