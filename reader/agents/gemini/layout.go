package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/thread"
)

type layout struct{ format *kit.Format }

// A file is the Data of a session: what the start of its transcript says, and what lies around it.
type file struct {
	id, projectHash string
	subagent        bool
	twins           []*kit.Session // the other files with its id, which are not read
	spawns          func() []thread.Event
}

func fileOf(s *kit.Session) *file { return s.Data.(*file) }

func (l layout) Find(ctx context.Context, root string, warn reader.Warn) (sessions []*kit.Session) {
	paths := transcripts(root, "tmp/*/chats/session-*", warn)
	found := make([]*kit.Session, len(paths))
	parallel.Each(len(paths), func(i int) {
		s, err := newSession(ctx, paths[i], l.format)
		if err == nil && !fileOf(s).subagent {
			found[i] = s
		} else if err != nil && ctx.Err() == nil && !kit.IsMissing(err) {
			warn(reader.Unreadable(paths[i], err))
		}
	})
	copies := map[string][]*kit.Session{}
	for _, s := range found {
		if s == nil {
			continue
		}
		if copies[s.ID] == nil {
			sessions = append(sessions, s)
		}
		copies[s.ID] = append(copies[s.ID], s)
	}
	parallel.Each(len(sessions), func(i int) { sessions[i] = fullest(ctx, copies[sessions[i].ID]) })
	setProjects(sessions, root, warn)
	return sessions
}

func (l layout) Detect(ctx context.Context, path string) ([]*kit.Session, error) {
	s, err := newSession(ctx, path, l.format)
	if err != nil || fileOf(s).id == "" || fileOf(s).projectHash == "" {
		return nil, err
	}
	sessions := []*kit.Session{s}
	setProjects(sessions, filepath.Dir(filepath.Dir(projectDir(s))), reader.Ignore)
	return sessions, nil
}

// transcripts returns the logs and documents that match a pattern without an extension.
func transcripts(root, pattern string, warn reader.Warn) []string {
	return slices.DeleteFunc(kit.Glob(root, pattern+".json*", warn), func(path string) bool {
		extension := filepath.Ext(jsonl.PlainBase(path))
		return extension != ".jsonl" && extension != ".json"
	})
}

const headSize = 4096

// newSession tells a document from a log by content, and falls back on the file's name for the id.
func newSession(ctx context.Context, path string, format *kit.Format) (*kit.Session, error) {
	transcript, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	defer transcript.Close()
	buffer := make([]byte, headSize)
	n, _ := transcript.ReadAt(buffer, 0) // a short read is usual, and the scan that follows meets any other error
	head := strings.TrimPrefix(string(buffer[:n]), "\ufeff")
	first, rest, _ := strings.Cut(head, "\n")

	s, f := kit.FileSession("", path, kit.Lines{}, format), &file{}
	isDocument := gjson.Get(head, "messages").IsArray() && (!jsonl.Valid(first) || strings.TrimSpace(rest) == "")
	if isDocument {
		s.Records = kit.Document{List: []string{"messages"}}
	}
	switch identified := (isDocument || jsonl.Valid(first)) && f.identify(gjson.Parse(head)); {
	case identified:
	case isDocument: // saved again with its keys in another order
		var whole gjson.Result
		whole, _, err = jsonl.ReadDocument(path)
		f.identify(whole)
	default:
		_, err = transcript.Each(ctx, jsonl.Options{To: headSize}, func(r *jsonl.Record) bool {
			return !f.identify(r.Root().Peek())
		})
	}
	f.spawns = sync.OnceValue(func() []thread.Event {
		calls, _ := s.Spawns(context.WithoutCancel(ctx)) // opening the thread reports any trouble
		return calls
	})
	s.ID, s.Data = cmp.Or(f.id, jsonl.Stem(path)), f
	return s, err
}

// identify takes what a record says of the session, and reports whether it is a header.
func (f *file) identify(record gjson.Result) bool {
	id := record.Get("sessionId").Str
	if id != "" && f.id == "" {
		f.id, f.subagent = strings.Clone(id), record.Get("kind").Str == "subagent"
	}
	f.projectHash = strings.Clone(record.Get("projectHash").Str)
	return id != "" && f.projectHash != ""
}

// fullest chooses among the files of one id: those with a conversation, of these the one that goes on
// longest, and at a tie the log, or the larger. An older release may carry on a document after a log
// was made of it.
func fullest(ctx context.Context, copies []*kit.Session) *kit.Session {
	if len(copies) == 1 {
		return copies[0]
	}
	rank := map[*kit.Session]int64{}
	for _, s := range copies {
		s.Known.Project = unwanted
		if d, _ := s.Describe(ctx); d.FirstPrompt != "" || d.Model != "" {
			rank[s] = 2 + 2*max(kit.Millis(d.LastActivity), 0)
			if _, isLog := s.Records.(kit.Lines); isLog {
				rank[s]++
			}
		}
		s.Known.Project = ""
	}
	slices.SortStableFunc(copies, func(a, b *kit.Session) int {
		return cmp.Or(cmp.Compare(rank[b], rank[a]), cmp.Compare(b.Known.Size, a.Known.Size))
	})
	fileOf(copies[0]).twins = copies[1:]
	return copies[0]
}

// subagents returns the transcripts in chats/ID, in the order of the calls that started them, and
// then those of no known call.
func subagents(ctx context.Context, s *kit.Session, warn reader.Warn) (children []*kit.Session) {
	// The id is text from the transcript, and must not lead elsewhere.
	if s.ID == "." || !filepath.IsLocal(s.ID) || filepath.Base(s.ID) != s.ID {
		return nil
	}
	chats := filepath.Dir(s.Path)
	if s.Parent != "" {
		chats = filepath.Dir(chats)
	}
	for _, path := range transcripts(filepath.Join(chats, s.ID), "?*", warn) {
		child, err := newSession(ctx, path, s.Format)
		if err != nil {
			warn(reader.Unreadable(path, err))
			continue
		}
		child.ID, child.Parent, fileOf(child).subagent = jsonl.Stem(path), s.ID, true
		child.Known.Project = unwanted
		children = append(children, child)
	}
	if len(children) == 0 {
		return nil
	}
	started := 0
	for _, call := range fileOf(s).spawns() {
		at := slices.IndexFunc(children, func(child *kit.Session) bool { return child.ID == call.Subagent })
		if at < started {
			continue
		}
		child, args := children[at], gjson.ParseBytes(call.Tool.Input)
		child.Subagent = thread.Subagent{
			ToolUseID: call.Tool.CallID, AgentType: args.Get("agent_name").Str, Description: args.Get("prompt").Str,
		}
		children = slices.Insert(slices.Delete(children, at, at+1), started, child)
		started++
	}
	return children
}
