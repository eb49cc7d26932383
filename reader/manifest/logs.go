package manifest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/thread"
)

// headRecords is how far into a file its directory and start are looked for once a prompt has been
// seen, and how far a file of unknown origin has to show a message.
const headRecords = 200

// logs reads files of one session each, by paths of keys.
type logs struct {
	source, glob              string
	id, cwd, time, role, text keyPath // a nil id is the file's name
	unit                      timeUnit
	users, assistants         []string
	// listsAll says that a file is a session even if it shows no message.
	listsAll bool
	format   kit.Format
}

type keyPath []string

func newKeyPath(dotted string) keyPath {
	if dotted == "" {
		return nil
	}
	return strings.Split(dotted, ".")
}

func (p keyPath) in(r kit.Value) kit.Value {
	if p == nil {
		return kit.Value{}
	}
	return r.Get(p...)
}

func newLogs(source string, files *Files, hasSidecar bool) *logs {
	keys := cmp.Or(files.Generic, &Keys{IDFrom: idFromFilename})
	l := &logs{
		source: source, glob: files.Glob, unit: keys.TsUnit, users: keys.UserRoles, assistants: keys.AssistantRoles,
		cwd: newKeyPath(keys.CwdPath), time: newKeyPath(keys.TsPath),
		role: newKeyPath(keys.RolePath), text: newKeyPath(keys.TextPath),
		listsAll: hasSidecar || keys.RolePath == "" || keys.TextPath == "",
	}
	if keys.IDFrom != idFromFilename {
		l.id = newKeyPath(keys.IDFrom)
	}
	if l.users == nil {
		l.users = []string{"user", "human"}
	}
	if l.assistants == nil {
		l.assistants = []string{"assistant"}
	}
	l.format = kit.Format{Decode: l.decode, ReadOn: l.readOn, HeadOnly: l.time == nil, Describe: l.describe}
	return l
}

func (l *logs) decode(line kit.Value, out *kit.Out) {
	out.Time, out.Spoken = l.unit.ofJSON(l.time.in(line).JSON()), l.listsAll
	out.First(func(s *thread.Session) { s.Project = strings.TrimSpace(l.cwd.in(line).Str()) })
	role, text := l.role.in(line), l.text.in(line)
	switch speaker := l.speaker(role); {
	case speaker == thread.NoRole && !role.IsBlank():
		out.Unknown(role.Str())
	case speaker != thread.NoRole && saysSomething(text):
		out.Message(speaker, func(e *thread.Event) { e.Text = textOf(text) })
	}
}

func (l *logs) speaker(role kit.Value) thread.Role {
	switch {
	case slices.ContainsFunc(l.users, role.Is):
		return thread.User
	case slices.ContainsFunc(l.assistants, role.Is):
		return thread.Assistant
	}
	return thread.NoRole
}

// saysSomething reports whether textOf is not empty. It decodes no text.
func saysSomething(text kit.Value) bool {
	for item := range text.Objects() {
		if kind := item.Get("type"); kind.Is("image") || kind.Is("text") && !item.Get("text").IsBlank() {
			return true
		}
	}
	return !text.IsBlank()
}

// textOf returns a string, or the text items of a list.
func textOf(text kit.Value) string {
	parts := []string{text.Str()}
	for item := range text.Objects() {
		switch item.Get("type").Str() {
		case "text":
			parts = append(parts, item.Get("text").Str())
		case "image":
			parts = append(parts, thread.Placeholder("image"))
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func (l *logs) readOn(known *thread.Session, records int) bool {
	wanting := l.cwd != nil && known.Project == "" || l.time != nil && known.Created.IsZero()
	return l.text != nil && known.FirstPrompt == "" || wanting && records < headRecords
}

func (l *logs) describe(_ context.Context, s *kit.Session, d *kit.Description) error {
	if !l.listsAll {
		d.Empty = !d.HasEvents
	}
	if !d.HasEvents {
		d.LastActivity = d.LastRecord
	}
	if d.LastActivity.IsZero() && !d.Created.IsZero() { // the messages have no times of their own
		d.LastActivity = kit.Later(d.Created, s.Modified)
	}
	return nil
}

func (l *logs) find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	paths := glob(ctx, root, l.glob, warn)
	sessions := make([]*kit.Session, len(paths))
	parallel.Each(len(paths), func(i int) {
		name, _ := filepath.Rel(root, paths[i])
		var err error
		sessions[i], err = l.identify(ctx, paths[i], name)
		if err != nil && ctx.Err() == nil {
			warn(reader.Unreadable(paths[i], err))
		}
	})
	return kit.Handles(slices.DeleteFunc(sessions, func(s *kit.Session) bool { return s == nil }))
}

// identify returns nil for a folder, and for a file without an id. The Hex ID comes from the
// file's name below its root, since two files may give one id.
func (l *logs) identify(ctx context.Context, path, name string) (*kit.Session, error) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return nil, err
	}
	id := jsonl.Stem(name)
	if l.id != nil {
		id = ""
		err = kit.EachLine(ctx, path, func(line kit.Value) bool {
			id = strings.TrimSpace(l.id.in(line).Str())
			return id == ""
		})
	}
	if id == "" {
		return nil, err
	}
	s := kit.FileSession(id, path, kit.Lines{}, &l.format)
	s.Key = l.source + ":" + filepath.ToSlash(jsonl.PlainName(name))
	return s, nil
}

func (l *logs) detect(ctx context.Context, path string) ([]reader.Handle, error) {
	seen, ours := 0, false
	err := kit.EachLine(ctx, path, func(line kit.Value) bool {
		seen++
		ours = l.speaker(l.role.in(line)) != thread.NoRole && saysSomething(l.text.in(line))
		return !ours && seen < headRecords
	})
	if !ours {
		return nil, err
	}
	found, err := l.identify(ctx, path, filepath.Base(path))
	if found == nil {
		return nil, err
	}
	return kit.Handles([]*kit.Session{found}), nil
}
