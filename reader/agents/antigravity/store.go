package antigravity

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// A store is what the conversations below one root share. The zero store is that of a loose file.
type store struct {
	root      string
	database  string
	warn      reader.Warn
	summaries map[string]summary

	historyOnce sync.Once
	history     map[string][]typed
	spawnedOnce sync.Once
	spawned     map[string]bool
}

// A summary is a row of conversation_summaries.
type summary struct {
	title, project, parent string
	knowsParent            bool // older tables have no such column
	modified               time.Time
}

// typed is a row of history.jsonl.
type typed struct {
	span    jsonl.Span
	time    time.Time
	text    string
	project string
}

func openStore(ctx context.Context, root, database string, warn reader.Warn) *store {
	s := &store{root: root, database: database, warn: warn}
	if _, err := os.Stat(database); err != nil {
		return s
	}
	var err error
	if s.summaries, err = sqlite.Read(ctx, sqlite.At(database), readSummaries); err != nil {
		warn(sqlite.Warning(database, err))
	}
	return s
}

func readSummaries(tx *sqlite.Tx) (map[string]summary, error) {
	columns, err := tx.Columns("conversation_summaries")
	if !columns.Has("conversation_id") {
		return nil, err
	}
	all := map[string]summary{}
	list := columns.Select("conversation_id", "title", "preview", "workspace_uris", "parent_conversation_id", "last_modified_time")
	return all, tx.Each("SELECT "+list+" FROM conversation_summaries", nil, func(row sqlite.Row) error {
		all[row.Text(0)] = summary{
			title:       cmp.Or(strings.TrimSpace(row.Text(1)), row.Text(2)),
			project:     kit.PathOfURL(gjson.Get(row.Text(3), "0").Str),
			parent:      row.Text(4),
			knowsParent: row.Value(4) != nil,
			modified:    kit.ParseTime(strings.Replace(row.Text(5), " ", "T", 1)),
		}
		return nil
	})
}

// sessions returns the conversations that have a transcript or a summary, less the known subagents.
func (s *store) sessions() (handles []reader.Handle) {
	ids := slices.Collect(maps.Keys(s.summaries))
	for _, entry := range kit.ReadDir(filepath.Join(s.root, "brain"), s.warn) {
		ids = append(ids, entry.Name())
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		row, summarised := s.summaries[id]
		if id == "" || row.parent != "" && row.parent != id {
			continue
		}
		if path := s.transcript(id); path != "" {
			handles = append(handles, s.conversation(id, path))
		} else if summarised {
			handles = append(handles, s.promptsOnly(id))
		}
	}
	return handles
}

// transcript returns the file that a conversation is read from, or "".
func (s *store) transcript(id string) string {
	if s.root == "" || id != filepath.Base(id) || !filepath.IsLocal(id) {
		return ""
	}
	logs := logsOf(s.root, id)
	files := kit.ReadDir(logs, s.warn)
	for _, name := range []string{fullName, clippedName} {
		if slices.ContainsFunc(files, func(file fs.DirEntry) bool { return jsonl.PlainName(file.Name()) == name }) {
			path, _ := jsonl.Locate(filepath.Join(logs, name))
			return path
		}
	}
	return ""
}

func (s *store) historyPath() string {
	path, _ := jsonl.Locate(filepath.Join(s.root, historyName))
	return path
}

// prompts returns what was typed in a conversation.
func (s *store) prompts(ctx context.Context, id string) []typed {
	s.historyOnce.Do(func() {
		if s.root == "" {
			return
		}
		// The result outlives this caller, so its cancelling must not cut it short.
		if err := s.readHistory(context.WithoutCancel(ctx)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.warn(reader.Unreadable(s.historyPath(), err))
		}
	})
	return s.history[id]
}

func (s *store) readHistory(ctx context.Context) error {
	s.history = map[string][]typed{}
	report, err := jsonl.EachIn(ctx, s.historyPath(), jsonl.Options{}, func(r *jsonl.Record) bool {
		if id := r.Get("conversationId").String(); id != "" {
			row := typed{r.Span, kit.FromMillis(r.Get("timestamp").Int()), r.Get("display").String(), r.Get("workspace").String()}
			s.history[id] = append(s.history[id], row)
		}
		return true
	})
	for _, warning := range report.Warnings(s.historyPath()) {
		s.warn(warning)
	}
	return err
}

// describe returns what the summaries and the history know of a conversation.
func (s *store) describe(ctx context.Context, id string) thread.Session {
	session := thread.Session{ID: id, Title: s.summaries[id].title, Project: s.summaries[id].project}
	if session.Project == "" {
		for _, prompt := range s.prompts(ctx, id) {
			session.Project = cmp.Or(session.Project, prompt.project)
		}
	}
	return session
}

// isSubagent reads the other transcripts only for a conversation that no summary places and in
// which nobody typed.
func (s *store) isSubagent(ctx context.Context, id string) bool {
	if s.summaries[id].knowsParent || len(s.prompts(ctx, id)) > 0 {
		return false
	}
	s.spawnedOnce.Do(func() {
		s.spawned = map[string]bool{}
		for _, entry := range kit.ReadDir(filepath.Join(s.root, "brain"), reader.Ignore) {
			children, _ := spawnedIn(context.WithoutCancel(ctx), s.transcript(entry.Name())) // its own reading reports a failure
			for _, child := range children {
				s.spawned[child.ID] = s.spawned[child.ID] || child.ID != entry.Name()
			}
		}
	})
	return s.spawned[id]
}
