package manifest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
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
}

type keyPath []string

func newKeyPath(dotted string) keyPath {
	if dotted == "" {
		return nil
	}
	return strings.Split(dotted, ".")
}

func (p keyPath) in(r *jsonl.Record) jsonl.Value {
	if p == nil {
		return jsonl.Value{}
	}
	return r.Get(p...)
}

func newLogs(source string, files *Files, hasSidecar bool) *logs {
	keys := cmp.Or(files.Generic, &Keys{IDFrom: idFromFilename})
	l := &logs{
		source: source, glob: files.Glob, unit: keys.TsUnit, users: keys.UserRoles, assistants: keys.AssistantRoles,
		cwd: newKeyPath(keys.CwdPath), time: newKeyPath(keys.TsPath), role: newKeyPath(keys.RolePath), text: newKeyPath(keys.TextPath),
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
	return l
}

func (l *logs) roleOf(r *jsonl.Record) thread.Role {
	switch role := l.role.in(r); {
	case !role.IsString():
	case slices.Contains(l.users, string(role.Bytes())):
		return thread.User
	case slices.Contains(l.assistants, string(role.Bytes())):
		return thread.Assistant
	}
	return thread.NoRole
}

// speaker returns NoRole unless a line is a message with something in it. It decodes no text.
func (l *logs) speaker(r *jsonl.Record) thread.Role {
	text := l.text.in(r)
	said := !text.IsBlank()
	for items := text.Objects(); !said && items.Next(); {
		kind := string(items.Value().Get("type").Bytes())
		said = kind == "image" || kind == "text" && !items.Value().Get("text").IsBlank()
	}
	if !said {
		return thread.NoRole
	}
	return l.roleOf(r)
}

func (l *logs) timeOf(r *jsonl.Record) time.Time { return l.unit.ofJSON(l.time.in(r).Peek()) }

func (l *logs) find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	paths := glob(ctx, root, l.glob, warn)
	handles := make([]reader.Handle, len(paths))
	parallel.Each(len(paths), func(i int) {
		name, _ := filepath.Rel(root, paths[i])
		if found, err := l.identify(ctx, paths[i], name); found != nil {
			handles[i] = found
		} else if err != nil && ctx.Err() == nil {
			warn(reader.Unreadable(paths[i], err))
		}
	})
	return slices.DeleteFunc(handles, func(h reader.Handle) bool { return h == nil })
}

// identify returns nil for a folder, and for a file without an id. The Hex ID comes from the
// file's name below its root, since two files may give one id.
func (l *logs) identify(ctx context.Context, path, name string) (*log, error) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return nil, err
	}
	var id string
	if name = jsonl.PlainName(name); l.id == nil {
		id = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	} else {
		_, err = jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool {
			id = strings.TrimSpace(l.id.in(r).String())
			return id == ""
		})
	}
	if id == "" {
		return nil, err
	}
	location := reader.Location{ID: id, Key: l.source + ":" + filepath.ToSlash(name), Path: path, Modified: info.ModTime()}
	return &log{l, location, info.Size()}, nil
}

func (l *logs) detect(ctx context.Context, path string) ([]reader.Handle, error) {
	seen, ours := 0, false
	_, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool {
		seen, ours = seen+1, l.speaker(r) != thread.NoRole
		return !ours && seen < headRecords
	})
	if !ours {
		return nil, err
	}
	found, err := l.identify(ctx, path, filepath.Base(path))
	if found == nil {
		return nil, err
	}
	return []reader.Handle{found}, nil
}
