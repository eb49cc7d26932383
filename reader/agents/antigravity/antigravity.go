// Package antigravity reads the conversations of the Antigravity CLI (agy) and desktop app.
//
// A conversation is brain/ID/.system_generated/logs/transcript_full.jsonl, one step to a line.
// transcript.jsonl holds the same steps clipped, with each argument encoded twice, and is read only
// where the full file is missing. Calls have no ids: a result answers the oldest call that waits.
// A subagent is a conversation of its own, named in the result of the call that started it.
//
// conversation_summaries.db gives titles, directories and parents, and history.jsonl the directory
// where that has none. Builds before 1.0.10 wrote only encrypted conversations, of which the prompts
// in history.jsonl are all that can be shown. The protobuf copies under conversations/ and the
// documents beside a transcript are not read.
package antigravity

import (
	"context"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
)

const (
	fullName      = "transcript_full.jsonl"
	clippedName   = "transcript.jsonl"
	historyName   = "history.jsonl"
	summariesName = "conversation_summaries.db"
)

type source struct{}

// New returns the source.
func New() reader.Source { return source{} }

func (source) Name() string { return "antigravity" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	return []string{env.InHome(".gemini", "antigravity-cli"), env.InHome(".gemini", "antigravity")}
}

func (s source) Find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	if sqlite.Is(root) {
		handles, _ := s.Detect(ctx, root)
		return handles
	}
	return openStore(ctx, root, filepath.Join(root, summariesName), warn).sessions()
}

func (source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	if sqlite.Is(path) {
		if s := openStore(ctx, filepath.Dir(path), path, reader.Ignore); len(s.summaries) > 0 {
			return s.sessions(), nil
		}
		return nil, nil
	}
	ours := false
	_, err := jsonl.EachIn(ctx, path, jsonl.Options{To: 1 << 20}, func(r *jsonl.Record) bool {
		ours = classOf(r.Get("type").String()) > resultStep && (r.Get("step_index").Exists() || r.Get("source").IsString())
		return !ours && r.Span.Line < 20
	})
	if !ours {
		return nil, err
	}
	folder := filepath.Join(path, "..", "..", "..")
	if root, id := filepath.Join(folder, "..", ".."), filepath.Base(folder); filepath.Dir(path) == logsOf(root, id) {
		c := openStore(ctx, root, filepath.Join(root, summariesName), reader.Ignore).conversation(id, path)
		c.named = true
		return []reader.Handle{c}, nil
	}
	c := new(store).conversation(strings.TrimSuffix(jsonl.PlainBase(path), ".jsonl"), path)
	c.named, c.location.Key = true, "antigravity:"+path
	return []reader.Handle{c}, nil
}

func logsOf(root, id string) string {
	return filepath.Join(root, "brain", id, ".system_generated", "logs")
}
