// Package antigravity reads the conversations of the Antigravity CLI (agy), desktop app and IDE.
//
// A conversation is brain/ID/.system_generated/logs/transcript_full.jsonl, one step to a line.
// transcript.jsonl holds the same steps clipped, with each argument encoded twice, and is read only
// where the full file is missing. Steps may be written late, twice, or over those of a rewound turn,
// so step_index gives their order. Calls have no ids: the steps after a reply answer its calls in turn.
// A subagent is a conversation of its own, named in the result of the call that started it.
//
// conversation_summaries.db gives titles, directories and parents, and history.jsonl the directory
// where that has none. Builds before 1.0.10 wrote only encrypted conversations, of which the prompts
// in history.jsonl are all that can be shown. The protobuf copies under conversations/ and the
// documents beside a transcript are not read.
package antigravity

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

const (
	fullName      = "transcript_full.jsonl"
	clippedName   = "transcript.jsonl"
	historyName   = "history.jsonl"
	summariesName = "conversation_summaries.db"
)

// New returns the source.
func New() reader.Source {
	return kit.New(kit.Agent{Name: "antigravity", Roots: roots, Client: client(), Layouts: []kit.Layout{layout{&kit.Format{
		Decode: decode, Fix: fix, Tools: &toolNames,
		Describe: describe, ReadBack: readBack, Files: sidecars, Children: subagents,
	}}}})
}

func roots(env reader.Env) []string {
	return []string{
		env.InHome(".gemini", "antigravity-cli"), env.InHome(".gemini", "antigravity"), env.InHome(".gemini", "antigravity-ide"),
	}
}

type layout struct{ format *kit.Format }

func (l layout) Find(ctx context.Context, root string, warn reader.Warn) []*kit.Session {
	if sqlite.Is(root) {
		sessions, _ := l.Detect(ctx, root)
		return sessions
	}
	return l.openStore(ctx, root, filepath.Join(root, summariesName), warn).sessions(ctx)
}

func (l layout) Detect(ctx context.Context, path string) ([]*kit.Session, error) {
	if sqlite.Is(path) {
		if st := l.openStore(ctx, filepath.Dir(path), path, reader.Ignore); len(st.summaries) > 0 {
			return st.sessions(ctx), nil
		}
		return nil, nil
	}
	ours := false
	_, err := jsonl.EachIn(ctx, path, jsonl.Options{To: 1 << 20}, func(r *jsonl.Record) bool {
		isStep := r.Get("step_index").Exists() || r.Get("source").IsString()
		ours = isStep && isKnown(classOf(r.Get("type").String()))
		return !ours && r.Span.Line < 20
	})
	if !ours {
		return nil, err
	}
	folder := filepath.Join(path, "..", "..", "..")
	root, id := filepath.Join(folder, "..", ".."), filepath.Base(folder)
	if filepath.Dir(path) == logsOf(root, id) {
		st := l.openStore(ctx, root, filepath.Join(root, summariesName), reader.Ignore)
		st.named = true
		return []*kit.Session{st.conversation(id, path)}, nil
	}
	loose := (&store{format: l.format, named: true}).conversation(strings.TrimSuffix(jsonl.PlainBase(path), ".jsonl"), path)
	loose.Key = "antigravity:" + path
	return []*kit.Session{loose}, nil
}

func logsOf(root, id string) string {
	return filepath.Join(root, "brain", id, ".system_generated", "logs")
}

func isClipped(path string) bool { return jsonl.PlainBase(path) == clippedName }

func readBack(tail *thread.Session, _ int) bool { return tail.Model == "" }

func describe(ctx context.Context, s *kit.Session, d *kit.Description) error {
	st := storeOf(s)
	d.Empty = d.Empty || st.isSubagent(ctx, s, d.Created)
	if !d.Empty && opensWithRewind(s.Path) {
		prompt, err := s.StandingPrompt(ctx)
		if err != nil {
			return err
		}
		d.FirstPrompt = cmp.Or(prompt, d.FirstPrompt)
	}
	d.FirstPrompt = strings.TrimSuffix(d.FirstPrompt, clippedMark)
	d.Title, d.Project = st.summaries[s.ID].title, st.project(ctx, s.ID)
	return nil
}

// opensWithRewind reports whether the head of a transcript has its first step twice.
func opensWithRewind(path string) bool {
	head, _ := kit.Head(path)
	return strings.Count(head, `_index":0,`)+strings.Count(head, `_index": 0,`) > 1
}

func sidecars(s *kit.Session, scope reader.Scope) (files []string) {
	if !scope.Sidecars || storeOf(s).root == "" {
		return nil
	}
	if !isClipped(s.Path) {
		files = kit.Existing(filepath.Join(filepath.Dir(s.Path), clippedName))
	}
	return append(files, kit.Glob(filepath.Join(s.Path, "..", "..", ".."), "*.md", reader.Ignore)...)
}
