package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

func (s *session) Describe(ctx context.Context) (thread.Session, error) {
	sum, err := summarise(ctx, s.main(), s.project(reader.WarnIn(ctx)))
	// A file that is damaged or not understood is listed, so that opening it says so.
	if err == nil && !sum.spoken && !sum.doubtful {
		err = reader.ErrNoSession
	}
	return sum.Session, err
}

// project returns the directory that the store records for any of the session's files.
func (s *session) project(warn reader.Warn) string {
	for _, h := range s.copies {
		if dir := readProjectRoot(h.projectDir(), warn); dir != "" {
			return dir
		}
	}
	known := s.projects()
	return cmp.Or(known[s.main().projectHash], known[filepath.Base(s.main().projectDir())])
}

// A summary is a Session being gathered. That takes the whole file, since a title may be anywhere.
type summary struct {
	thread.Session
	header   *header
	promptID string // of FirstPrompt
	spoken   bool   // there is a conversation
	doubtful bool   // something could not be read
}

// summarise looks for the directory among the paths of the tool calls, unless one is given.
func summarise(ctx context.Context, h *header, project string) (summary, error) {
	s := summary{Session: thread.Session{ID: h.id, Transcript: h.path, Size: h.size, Project: project}, header: h}
	t, err := openTranscript(h)
	if err != nil {
		return s, err
	}
	defer t.file.Close()
	warnings, err := t.each(ctx, jsonl.Options{}, func(get fields, _ place, _ bool) { s.add(get) })
	for _, warning := range warnings {
		s.doubtful = s.doubtful || warning.Code != thread.WarnCutTail
	}
	if s.LastActivity.IsZero() {
		s.LastActivity = s.Created
	}
	return s, err
}

func (s *summary) add(get fields) {
	switch classify(get) {
	case headerRecord:
		if start := kit.ParseTime(get("startTime").Str); !start.IsZero() && (s.Created.IsZero() || start.Before(s.Created)) {
			s.Created = start
		}
		s.setTitle(get("summary"))
	case setRecord:
		s.setTitle(get("$set").Get("summary"))
	case rewindRecord:
		if get("$rewindTo").Str == s.promptID {
			s.promptID = ""
		}
	case messageRecord:
		s.addMessage(get)
	default:
		s.doubtful = true
	}
}

func (s *summary) setTitle(title gjson.Result) {
	if title.Str != "" && !s.header.subagent { // a subagent's summary is its result
		s.Title = strings.Clone(strings.TrimSpace(title.Str))
	}
}

func (s *summary) addMessage(get fields) {
	switch get("type").Str {
	case "user":
		if s.promptID == "" {
			if prompt, _ := splitPrompt(get); prompt != "" {
				s.spoken, s.FirstPrompt, s.promptID = true, strings.Clone(prompt), strings.Clone(get("id").Str)
			}
		}
	case "gemini":
		if model := get("model").Str; model != "" && model != s.Model {
			s.Model = strings.Clone(model)
		}
		if s.spoken = true; s.Project == "" {
			s.findProject(get("toolCalls"))
		}
	case "info", "warning", "error":
		return
	default:
		s.doubtful = true
	}
	s.LastActivity = kit.Later(s.LastActivity, kit.ParseTime(get("timestamp").Str))
}

func (s *summary) findProject(calls gjson.Result) {
	for _, call := range calls.Array() {
		for _, key := range []string{"args.file_path", "args.absolute_path", "args.dir_path", "args.path", "resultDisplay.filePath"} {
			s.Project = cmp.Or(s.Project, ancestorWithHash(call.Get(key).Str, s.header.projectHash))
		}
	}
}
