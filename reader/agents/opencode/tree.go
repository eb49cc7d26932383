package opencode

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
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
	t := tree{dir}
	return newFamily(t, filepath.Dir(dir), t.list(ctx, skip, warn)).handles()
}

func (t tree) list(ctx context.Context, skip map[string]bool, warn reader.Warn) (sessions []listing) {
	dir := filepath.Join(t.dir, "session")
	for _, project := range kit.ReadDir(dir, warn) {
		for _, file := range jsonFiles(filepath.Join(dir, project.Name()), warn) {
			if !strings.HasPrefix(file.id, "ses_") || skip[file.id] || ctx.Err() != nil {
				continue
			}
			session, err := readListing(file.path)
			if err != nil { // its messages may still be whole
				warn(reader.Unreadable(file.path, err))
				session = listing{id: file.id, path: file.path}
				if info, err := os.Stat(filepath.Join(t.dir, "message", file.id)); err == nil {
					session.updated = info.ModTime().UnixMilli()
				}
			}
			sessions = append(sessions, session)
		}
	}
	return sessions
}

func readListing(path string) (listing, error) {
	// Detect is asked about every kind of transcript, of any size.
	const largest = 16 << 20
	if info, err := os.Stat(path); err != nil || info.Size() > largest || !strings.HasSuffix(jsonl.PlainName(path), ".json") {
		return listing{}, cmp.Or(err, errNotSession)
	}
	data, err := jsonl.ReadAll(path)
	if err != nil {
		return listing{}, err
	}
	doc := gjson.ParseBytes(data)
	id := doc.Get("id").Str
	if !jsonl.Valid(string(data)) || !strings.HasPrefix(id, "ses_") || !doc.Get("time.created").Exists() {
		return listing{}, errNotSession
	}
	return listing{id: id, parent: doc.Get("parentID").Str, path: path, updated: doc.Get("time.updated").Int()}, nil
}

// jsonFiles lists a folder's documents in order of id, without reading them.
func jsonFiles(dir string, warn reader.Warn) (files []record) {
	for _, entry := range kit.ReadDir(dir, warn) {
		// A plain file sorts just before its packed twin.
		if id, ok := strings.CutSuffix(jsonl.PlainName(entry.Name()), ".json"); ok && (len(files) == 0 || files[len(files)-1].id != id) {
			files = append(files, record{id: id, path: filepath.Join(dir, entry.Name())})
		}
	}
	return files
}

// below lists the files of one session or message. A recorded id is never followed out of the tree.
func (t tree) below(folder, id string, warn reader.Warn) []record {
	if !filepath.IsLocal(id) {
		return nil
	}
	return jsonFiles(filepath.Join(t.dir, folder, id), warn)
}

func (t tree) files(session listing) []string {
	paths := []string{session.path}
	for _, m := range t.below("message", session.id, reader.Ignore) {
		paths = append(paths, m.path)
		for _, part := range t.below("part", m.id, reader.Ignore) {
			paths = append(paths, part.path)
		}
	}
	return paths
}

func (t tree) read(ctx context.Context, use func(view) error) error { return use(folders{t, ctx}) }

type folders struct {
	tree
	ctx context.Context
}

// readBelow leaves a file that cannot be read empty, so that it counts as damaged. It does the
// same for a folder.
func (f folders) readBelow(folder, id string) ([]record, error) {
	var unreadable []record
	warn := reader.WarnIn(f.ctx)
	files := f.below(folder, id, func(w thread.Warning) {
		warn(w)
		unreadable = append(unreadable, record{path: w.Path})
	})
	for i := range files {
		data, err := jsonl.ReadAll(files[i].path)
		if err != nil {
			warn(reader.Unreadable(files[i].path, err))
		}
		files[i].data = string(data)
	}
	return append(files, unreadable...), f.ctx.Err()
}

func (f folders) details(session listing) (details, error) {
	data, err := jsonl.ReadAll(session.path)
	if errors.Is(err, fs.ErrNotExist) {
		return details{}, reader.ErrNoSession
	}
	doc := gjson.ParseBytes(data) // of a damaged file, which list has reported, what is left
	return details{
		directory: doc.Get("directory").Str, title: doc.Get("title").Str, version: doc.Get("version").Str,
		created: doc.Get("time.created").Int(), revert: doc.Get("revert").Raw,
	}, nil
}

func (f folders) messages(session string, backward bool, visit func(message) error) error {
	files, err := f.readBelow("message", session)
	if err != nil {
		return err
	}
	messages := make([]message, len(files))
	var created int64
	for i, file := range files {
		if jsonl.Valid(file.data) { // a damaged one stays behind its neighbour by id
			created = cmp.Or(gjson.Get(file.data, "time.created").Int(), created)
		}
		messages[i] = message{key{id: file.id, path: file.path, created: created}, file.data}
	}
	// Ids wrap around every 795 days.
	slices.SortStableFunc(messages, func(a, b message) int { return cmp.Compare(a.created, b.created) })
	if backward {
		slices.Reverse(messages)
	}
	for _, m := range messages {
		if err := visit(m); err != nil {
			return err
		}
	}
	return nil
}

func (f folders) message(key key) (message, error) {
	data, err := jsonl.ReadAll(key.path)
	if _, gone := os.Lstat(key.path); err != nil && gone != nil {
		return message{}, jsonl.ErrChanged
	}
	return message{key, string(data)}, nil
}

func (f folders) parts(m message) ([]record, error) { return f.readBelow("part", m.id) }

func (f folders) matching(session string, filter reader.Prefilter, visit func(data string) error) error {
	return f.messages(session, false, func(m message) error {
		parts, err := f.parts(m)
		for _, r := range append(parts, record{data: m.data}) {
			if err == nil && accepts(filter, r.data) {
				err = visit(r.data)
			}
		}
		return err
	})
}
