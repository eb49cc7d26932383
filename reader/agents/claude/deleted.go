package claude

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A deletedSession is the prompts of one session in history.jsonl, which the client's sweep leaves alone.
// Rows of early versions name no session, and make one deletedSession for each project.
type deletedSession struct {
	location reader.Location
	project  string
	size     int64
	prompts  []typedPrompt
}

type typedPrompt struct {
	thread.Event
	pasted string // the JSON object of what its placeholders stand for
}

func deletedSessions(ctx context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	if filepath.Base(root) == projectsFolder {
		root = filepath.Dir(root)
	}
	path, _ := jsonl.Locate(filepath.Join(root, "history.jsonl"))
	byID := map[string]*deletedSession{}
	report, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool {
		text, project := r.Get("display").String(), r.Get("project").String()
		if text == "" || project == "" { // other agents have a file of this name too
			return true
		}
		id := cmp.Or(r.Get("sessionId").String(), "history-"+thread.HexID(project))
		if byID[id] == nil {
			byID[id] = &deletedSession{location: reader.Location{ID: id, Path: path}, project: project}
			handles = append(handles, byID[id])
		}
		byID[id].add(r, text)
		return true
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warn(reader.Unreadable(path, err))
	} else if len(handles) > 0 {
		for _, warning := range report.Warnings(path) {
			warn(warning)
		}
	}
	return handles
}

func (m *deletedSession) add(r *jsonl.Record, text string) {
	event := thread.Event{
		Kind: thread.Message, Role: thread.User, Text: text, Time: kit.FromMillis(r.Get("timestamp").Int()),
		Origin: thread.Origin{Path: m.location.Path, Line: int(r.Span.Line)},
	}
	m.prompts = append(m.prompts, typedPrompt{event, strings.Clone(r.Get("pastedContents").Peek().Raw)})
	m.size += int64(r.Span.Length)
	m.location.Modified = kit.Later(m.location.Modified, event.Time)
}

func (m *deletedSession) Location() reader.Location { return m.location }

func (m *deletedSession) Files(context.Context, reader.Scope) []string {
	return []string{m.location.Path}
}

func (m *deletedSession) Describe(context.Context) (thread.Session, error) {
	first := m.prompts[0]
	return thread.Session{
		Project: m.project, FirstPrompt: first.Text, Size: m.size,
		Created: first.Time, LastActivity: m.location.Modified,
	}, nil
}

func (m *deletedSession) Open(context.Context, reader.Options) (*thread.Thread, error) {
	events := make([]thread.Event, len(m.prompts))
	for i, prompt := range m.prompts {
		events[i] = prompt.Event
		gjson.Parse(prompt.pasted).ForEach(func(number, paste gjson.Result) bool {
			events[i].Text = withPaste(events[i].Text, number.String(), m.pastedText(paste))
			return true
		})
	}
	t := thread.FromEvents(events)
	t.Warnings = []thread.Warning{{
		Code: thread.WarnMissingHistory, Path: m.location.Path,
		Message: "only the prompts of session " + thread.HexID(m.location.ID) +
			" survive, and only --deleted reaches them",
	}}
	return t, nil
}

// pastedText returns what was pasted, from the row or from the client's cache, or "" if it is gone.
func (m *deletedSession) pastedText(paste gjson.Result) string {
	name := paste.Get("contentHash").Str
	if name == "" || name != filepath.Base(name) {
		return paste.Get("content").Str
	}
	content, _ := jsonl.ReadAll(filepath.Join(filepath.Dir(m.location.Path), "paste-cache", name+".txt"))
	return string(content)
}

// withPaste puts content in the place of "[Pasted text #N]" or "[Pasted text #N +M lines]".
func withPaste(text, number, content string) string {
	for _, after := range []string{"]", " +"} {
		start := strings.Index(text, "[Pasted text #"+number+after)
		if length := strings.IndexByte(text[max(start, 0):], ']'); start >= 0 && length >= 0 && content != "" {
			return text[:start] + content + text[start+length+1:]
		}
	}
	return text
}
