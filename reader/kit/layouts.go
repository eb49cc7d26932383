package kit

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
)

// Files is the layout in which a session is a file, plain or packed.
type Files struct {
	// Globs are below the root, with slashes. An earlier one wins an id.
	Globs []string
	// ID returns the id that a path gives, or "" to pass over it. The default is the file's stem.
	ID func(path string) string
	// Identify reports whether a record at the start of a file shows it to be this agent's. It may
	// change s, as to set its ID. Unless the Records are Lines it is given the root of the file's first
	// 64 KiB.
	Identify func(record Value, s *Session) bool
	// Own reports whether a root is the agent's own folder, in which names are trusted. Elsewhere
	// Identify decides, and what cannot be read is passed over. Leave it out if no other program has
	// such names.
	Own func(root string) bool
	// AlwaysIdentify has Identify decide in the agent's own folder too.
	AlwaysIdentify bool
	// Index, if set, is one that describes the sessions. Find reports if it cannot be read.
	Index *Index

	Records Records
	Format  *Format
}

func (f Files) idOf(path string) string {
	if f.ID == nil {
		return jsonl.Stem(path)
	}
	return f.ID(path)
}

// mostStrangers is how many files of a folder may fail to be sessions before the first that is one.
const mostStrangers = 20

// Find implements Layout.
func (f Files) Find(ctx context.Context, root string, warn reader.Warn) (sessions []*Session) {
	own := f.Own == nil || f.Own(root)
	taken := map[string]bool{}
	for _, glob := range f.Globs {
		earlier, strangers := len(sessions), 0
		// A glob without a folder's name matches in anybody's folder.
		flat := !own && !strings.Contains(glob, "/")
		if flat {
			warn = reader.Ignore
		}
		for _, path := range Glob(root, glob, warn) {
			id := f.idOf(path)
			if id == "" || taken[id] {
				continue
			}
			s, err := statSession(id, path, f.Records, f.Format)
			found := err == nil
			if found && (!own || f.AlwaysIdentify) {
				found, err = f.identify(ctx, s)
			}
			switch {
			case ctx.Err() != nil:
				return sessions
			case found:
				sessions = append(sessions, s)
			case own && err != nil && !IsMissing(err):
				warn(reader.Unreadable(path, err))
			default:
				strangers++
			}
			if flat && len(sessions) == 0 && strangers == mostStrangers {
				break
			}
		}
		for _, s := range sessions[earlier:] {
			taken[s.ID] = taken[s.ID] || !s.isEmptyFile()
		}
	}
	if f.Index != nil && len(sessions) > 0 {
		f.Index.check(root, warn)
	}
	return sessions
}

// Detect implements Layout.
func (f Files) Detect(ctx context.Context, path string) ([]*Session, error) {
	if f.Identify == nil || sqlite.Is(path) {
		return nil, nil
	}
	s := FileSession(f.idOf(path), path, f.Records, f.Format)
	found, err := f.identify(ctx, s)
	if !found || s.ID == "" {
		return nil, err
	}
	return []*Session{s}, nil
}

func (f Files) identify(ctx context.Context, s *Session) (found bool, err error) {
	if _, isLines := f.Records.(Lines); !isLines {
		head, err := Head(s.Path)
		root, _ := jsonl.ParseCut([]byte(head))
		return err == nil && root.Exists() && f.Identify(Value{value: root}, s), err
	}
	const leastRecords, leastBytes = 3, 64 << 10
	seen := 0
	report, err := jsonl.EachIn(ctx, s.Path, jsonl.Options{}, func(r *jsonl.Record) bool {
		seen, found = seen+1, f.Identify(Value{value: r.Root()}, s)
		return !found && (seen < leastRecords || r.Span.Offset+int64(r.Span.Length) < leastBytes)
	})
	if !found && err == nil && report.OverLimit > 0 {
		err = errors.New(report.Warnings(s.Path)[0].Message)
	}
	return found, err
}

// Glob returns the paths below root that match a pattern, in order of name. Its last element is
// matched with plain names, and a plain file hides its packed twin. It has no "**".
func Glob(root, pattern string, warn reader.Warn) (paths []string) {
	first, rest, nested := strings.Cut(pattern, "/")
	if !strings.ContainsAny(first, "*?[") {
		if nested {
			return Glob(filepath.Join(root, first), rest, warn)
		}
		return Existing(filepath.Join(root, first))
	}
	seen := map[string]bool{}
	for _, entry := range ReadDir(root, warn) {
		name := jsonl.PlainName(entry.Name())
		switch matches, _ := path.Match(first, name); {
		case !matches:
		case nested && (entry.IsDir() || entry.Type()&fs.ModeSymlink != 0):
			paths = append(paths, Glob(filepath.Join(root, entry.Name()), rest, warn)...)
		case !nested && !seen[name]: // a plain name sorts before its packed twins
			seen[name], paths = true, append(paths, filepath.Join(root, entry.Name()))
		}
	}
	return paths
}

// Database is the layout in which sessions share a SQLite file.
type Database struct {
	// File is its path below the root, which may also be the database itself.
	File string
	// Own is that of Files.
	Own func(root string) bool
	// List returns its sessions, whose Path the kit sets, and none for another program's database.
	// It is run again if a writer gets in the way.
	List func(db *sqlite.DB, tx *sqlite.Tx) ([]*Session, error)
}

// Find implements Layout.
func (d Database) Find(ctx context.Context, root string, warn reader.Warn) []*Session {
	path := root
	if !sqlite.Is(root) {
		path = filepath.Join(root, d.File)
	}
	sessions, err := d.list(ctx, path)
	if err != nil && ctx.Err() == nil && !IsMissing(err) && (d.Own == nil || d.Own(root)) {
		warn(sqlite.Warning(path, err))
	}
	return sessions
}

// Detect implements Layout.
func (d Database) Detect(ctx context.Context, path string) ([]*Session, error) {
	if !sqlite.Is(path) {
		return nil, nil
	}
	return d.list(ctx, path)
}

func (d Database) list(ctx context.Context, path string) ([]*Session, error) {
	db := sqlite.At(path)
	sessions, err := sqlite.Read(ctx, db, func(tx *sqlite.Tx) ([]*Session, error) { return d.List(db, tx) })
	for _, s := range sessions {
		s.Path = path
	}
	return sessions, err
}
