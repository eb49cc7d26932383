// Package opencode reads the sessions of opencode and of its fork Kilo.
//
// A session is a list of messages, and a message a list of parts, each a JSON document. One user
// message is followed by one assistant message for each model call. There are three layouts:
//
//	up to 1.1   storage/session/PROJECT/ID.json, storage/message/SESSION/ID.json, storage/part/MESSAGE/ID.json
//	from 1.2    opencode.db, with the tables session, message and part
//	coming      the same database, with session_message, whose rows hold their parts, and session_v2
//
// The database wins for a session that is in the tree too. A session with a parent is a subagent.
// Long tool output is spilled into tool-output/.
//
// The marks of a step's start and end and of snapshots are dropped. No other table is read: event
// repeats all text and keeps deleted turns, and several hold credentials.
package opencode

import (
	"context"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
)

const kilo = "kilo"

type source struct{ name string }

// New returns the source for opencode.
func New() reader.Source { return source{"opencode"} }

// NewKilo returns the source for Kilo.
func NewKilo() reader.Source { return source{kilo} }

func (s source) Name() string { return s.name }

// Roots are the same on every system.
func (s source) Roots(env reader.Env) []string {
	data := filepath.Join(env.Dir("XDG_DATA_HOME", ".local", "share"), s.name)
	switch override := env.Var(strings.ToUpper(s.name) + "_DB"); {
	case override == "":
		return []string{data}
	case filepath.IsAbs(override):
		return []string{override, data}
	default:
		return []string{filepath.Join(data, override), data}
	}
}

func (s source) Find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	if sqlite.Is(root) {
		handles, err := s.inDatabase(ctx, root, nil)
		if err != nil && ctx.Err() == nil {
			warn(sqlite.Warning(root, err))
		}
		return handles
	}
	var handles []reader.Handle
	taken := map[string]bool{}
	for _, entry := range kit.ReadDir(root, warn) {
		name, path := entry.Name(), filepath.Join(root, entry.Name())
		if !isDatabaseName(name) || s.name != kilo && looksLikeKilo(path) {
			continue
		}
		found, err := s.inDatabase(ctx, path, taken)
		if err != nil && ctx.Err() == nil && s.owns(looksLikeKilo(path)) {
			warn(sqlite.Warning(path, err))
		}
		handles = append(handles, found...)
	}
	if old := filepath.Join(root, "storage"); s.owns(looksLikeKilo(old)) {
		handles = append(handles, InTree(ctx, old, taken, warn)...)
	}
	return handles
}

func (s source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	if sqlite.Is(path) {
		return s.inDatabase(ctx, path, nil)
	}
	old := tree{filepath.Dir(filepath.Dir(filepath.Dir(path)))}
	session, err := readListing(path)
	if err != nil || !s.owns(looksLikeKilo(old.dir)) {
		return nil, nil
	}
	return []reader.Handle{&handle{newFamily(old, filepath.Dir(old.dir), old.list(ctx, nil, reader.Ignore)), session}}, nil
}

// inDatabase returns the sessions of a database if it is this client's, and adds all of its ids to
// taken unless that is nil.
func (s source) inDatabase(ctx context.Context, path string, taken map[string]bool) ([]reader.Handle, error) {
	db := &database{DB: sqlite.At(path)}
	sessions, err := sqlite.Read(ctx, db.DB, func(tx *sqlite.Tx) ([]listing, error) {
		isKilo, err := db.readSchema(tx)
		if err != nil || !s.owns(isKilo || looksLikeKilo(path)) {
			return nil, err
		}
		return db.list(tx)
	})
	if taken != nil {
		for _, session := range sessions {
			taken[session.id] = true
		}
	}
	return newFamily(db, filepath.Dir(path), sessions).handles(), err
}

func (s source) owns(isKilo bool) bool { return isKilo == (s.name == kilo) }

// looksLikeKilo goes by names, since the two clients write the same records.
func looksLikeKilo(path string) bool {
	return strings.HasPrefix(filepath.Base(path), kilo) || filepath.Base(filepath.Dir(path)) == kilo
}

// isDatabaseName accepts CLIENT.db and CLIENT-CHANNEL.db.
func isDatabaseName(name string) bool {
	stem, isDatabase := strings.CutSuffix(name, ".db")
	client, _, _ := strings.Cut(stem, "-")
	return isDatabase && (client == "opencode" || client == kilo)
}
