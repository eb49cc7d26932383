package opencode

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A tree is the storage folder, with a file for each session, message and part.
type tree struct{ dir string }

var errNotSession = errors.New("it is not a complete session record")

// InTree returns the sessions of a storage folder of any name, but for those whose id is in skip.
func InTree(ctx context.Context, dir string, skip map[string]bool, warn reader.Warn) []reader.Handle {
	return kit.Handles(kit.Tree(tree{dir}.list(ctx, skip, warn)))
}

func (t tree) list(ctx context.Context, skip map[string]bool, warn reader.Warn) (sessions []*kit.Session) {
	dir := filepath.Join(t.dir, "session")
	for _, project := range kit.ReadDir(dir, warn) {
		for _, file := range jsonFiles(filepath.Join(dir, project.Name()), warn) {
			if !strings.HasPrefix(file.id, "ses_") || skip[file.id] || ctx.Err() != nil {
				continue
			}
			s, err := t.readSession(file.path)
			if err != nil { // its messages may still be whole
				warn(reader.Unreadable(file.path, err))
				s.ID, s.Parent = file.id, ""
				if info, err := os.Stat(filepath.Join(t.dir, "message", file.id)); err == nil {
					s.Modified = modifiedAt(info.ModTime().UnixMilli())
				}
			}
			sessions = append(sessions, s)
		}
	}
	return arrange(sessions)
}

// readSession returns, beside an error, what is left of a damaged file.
func (t tree) readSession(path string) (*kit.Session, error) {
	data, err := readSmall(path)
	doc := gjson.Parse(data)
	s := &kit.Session{
		ID: doc.Get("id").Str, Parent: doc.Get("parentID").Str, Path: path, Modified: modifiedAt(doc.Get("time.updated").Int()),
		Known: thread.Session{
			Project: doc.Get("directory").Str, Version: doc.Get("version").Str, Created: kit.FromMillis(doc.Get("time.created").Int()),
		},
		Records: kit.Replay{Read: t.read, Backward: t.readBackward, Files: t.files}, Format: format,
	}
	s.Data = &placement{store: t, isChild: s.Parent != ""}
	setTitle(s, doc.Get("title").Str)
	if s.Known.Project == "" && err == nil {
		s.Known.Project = t.worktree(filepath.Base(filepath.Dir(path)))
	}
	if !jsonl.Valid(data) || !strings.HasPrefix(s.ID, "ses_") || !doc.Get("time.created").Exists() {
		err = cmp.Or(err, errNotSession)
	}
	return s, err
}

// worktree returns a project's directory. That of the sessions outside git is recorded as the root.
func (t tree) worktree(project string) string {
	doc, _ := kit.Sidecar(filepath.Join(t.dir, "project", project+".json"), reader.Ignore)
	if dir := doc.Get("worktree").Str; dir != "/" {
		return dir
	}
	return ""
}

// readSmall reads a session's file. Detect is asked about every kind of transcript, of any size.
func readSmall(path string) (string, error) {
	const largest = 16 << 20
	info, err := os.Stat(path)
	if err != nil || info.Size() > largest || !strings.HasSuffix(jsonl.PlainName(path), ".json") {
		return "", cmp.Or(err, errNotSession)
	}
	data, err := jsonl.ReadAll(path)
	return string(data), err
}

// jsonFiles lists a folder's documents in order of id, without reading them.
func jsonFiles(dir string, warn reader.Warn) (files []document) {
	for _, path := range kit.Glob(dir, "*.json", warn) {
		files = append(files, document{id: strings.TrimSuffix(jsonl.PlainName(filepath.Base(path)), ".json"), path: path})
	}
	return files
}

// below lists the files of one session or message. A recorded id is never followed out of the tree.
func (t tree) below(folder, id string, warn reader.Warn) []document {
	if !filepath.IsLocal(id) {
		return nil
	}
	return jsonFiles(filepath.Join(t.dir, folder, id), warn)
}

// readBelow leaves a file that cannot be read empty, so that it counts as damaged. It does the
// same for a folder.
func (t tree) readBelow(ctx context.Context, folder, id string) []document {
	var unreadable []document
	warn := reader.WarnIn(ctx)
	files := t.below(folder, id, func(w thread.Warning) {
		warn(w)
		unreadable = append(unreadable, document{path: w.Path})
	})
	for i := range files {
		data, err := jsonl.ReadAll(files[i].path)
		if err != nil {
			warn(reader.Unreadable(files[i].path, err))
		}
		files[i].data = string(data)
	}
	return append(files, unreadable...)
}

func (t tree) files(s *kit.Session) []string {
	paths := []string{s.Path}
	for _, message := range t.below("message", s.ID, reader.Ignore) {
		paths = append(paths, message.path)
		for _, part := range t.below("part", message.id, reader.Ignore) {
			paths = append(paths, part.path)
		}
	}
	return paths
}

type datedMessage struct {
	document
	created int64
}

// messages returns a session's messages in order of time, since ids wrap around every 795 days.
func (t tree) messages(ctx context.Context, s *kit.Session) (messages []datedMessage) {
	var created int64
	for _, file := range t.readBelow(ctx, "message", s.ID) {
		if file.isWhole() { // a damaged one stays behind its neighbour by id
			created = cmp.Or(gjson.Get(file.data, "time.created").Int(), created)
		}
		messages = append(messages, datedMessage{file, created})
	}
	slices.SortStableFunc(messages, func(a, b datedMessage) int { return cmp.Compare(a.created, b.created) })
	return messages
}

func (t tree) read(ctx context.Context, s *kit.Session, add func(string, thread.Origin) bool) (warnings []thread.Warning, _ error) {
	for _, message := range t.messages(ctx, s) {
		parts := t.readBelow(ctx, "part", message.id)
		for _, file := range append([]document{message.document}, parts...) {
			if !file.isWhole() {
				const text = "skipped it: it is not readable as JSON"
				warnings = append(warnings, thread.Warning{Code: thread.WarnDamaged, Path: file.path, Message: text, Count: 1})
			}
		}
		if ctx.Err() != nil || !add(string(compose(message.document, "", message.created, parts)), thread.Origin{}) {
			break
		}
	}
	return warnings, ctx.Err()
}

func (t tree) readBackward(ctx context.Context, s *kit.Session, add func(string) bool) error {
	for _, message := range slices.Backward(t.messages(ctx, s)) {
		if !add(string(compose(message.document, "", message.created, t.readBelow(ctx, "part", message.id)))) {
			break
		}
	}
	return ctx.Err()
}

func (t tree) dataDir() string { return filepath.Dir(t.dir) }

func (t tree) revert(_ context.Context, s *kit.Session) (string, error) {
	data, _ := readSmall(s.Path) // list has reported a file that cannot be read
	return gjson.Get(data, "revert").Raw, nil
}

func (t tree) matching(ctx context.Context, s *kit.Session, filter reader.Prefilter, visit func(string) error) error {
	for _, message := range t.readBelow(ctx, "message", s.ID) {
		for _, file := range append(t.readBelow(ctx, "part", message.id), message) {
			if !accepts(filter, file.data) {
				continue
			}
			if err := visit(file.data); err != nil {
				return err
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}
