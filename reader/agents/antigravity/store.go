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
)

// A store is what the conversations below one root share. The zero store is that of a loose file.
type store struct {
	format    *kit.Format
	named     bool // the user gave a conversation's path, so it is shown even if it is a subagent
	root      string
	database  string
	warn      reader.Warn
	summaries map[string]summary

	historyOnce   sync.Once
	history       map[string][]typed
	conversations []possibleParent
	started       sync.Map // a func() ([]thread.Subagent, error) for each version of a transcript
}

func storeOf(s *kit.Session) *store { return s.Data.(*store) }

// A summary is a row of conversation_summaries.
type summary struct {
	title, project, parent string
	knowsParent            bool // older tables have no such column
	modified               time.Time
}

// typed is a row of history.jsonl.
type typed struct {
	record, project string
	line            int
}

func (l layout) openStore(ctx context.Context, root, database string, warn reader.Warn) *store {
	s := &store{format: l.format, root: root, database: database, warn: warn}
	if _, err := os.Stat(database); err != nil {
		return s
	}
	var err error
	s.summaries, err = sqlite.Read(ctx, sqlite.At(database), readSummaries)
	if err != nil {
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
func (s *store) sessions(ctx context.Context) (sessions []*kit.Session) {
	ids := slices.Collect(maps.Keys(s.summaries))
	for _, entry := range kit.ReadDir(filepath.Join(s.root, "brain"), s.warn) {
		ids = append(ids, entry.Name())
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		row, summarised := s.summaries[id]
		isListed := id != "" && (row.parent == "" || row.parent == id)
		var session *kit.Session
		if path := s.transcript(id); path != "" {
			session = s.conversation(id, path)
			s.addPossibleParent(ctx, session)
		} else if summarised {
			session = s.promptsOnly(id)
		}
		if session != nil && isListed {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

func (s *store) conversation(id, path string) *kit.Session {
	session := kit.FileSession(id, path, kit.Lines{}, s.format)
	session.Data = s
	return session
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
			s.history[id] = append(s.history[id], typed{string(r.Raw()), r.Get("workspace").String(), int(r.Span.Line)})
		}
		return true
	})
	for _, warning := range report.Warnings(s.historyPath()) {
		s.warn(warning)
	}
	return err
}

// project returns the directory that the summaries or the history give a conversation.
func (s *store) project(ctx context.Context, id string) string {
	if dir := s.summaries[id].project; dir != "" {
		return dir
	}
	for _, prompt := range s.prompts(ctx, id) {
		if prompt.project != "" {
			return prompt.project
		}
	}
	return ""
}
