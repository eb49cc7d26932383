// Package opencode reads the sessions of opencode and of its fork Kilo.
//
// A session is a list of messages, and a message a list of parts, each a JSON document. One user
// message is followed by one assistant message for each model call. There are three layouts:
//
//	up to 1.1   storage/session/PROJECT/ID.json, storage/message/SESSION/ID.json, storage/part/MESSAGE/ID.json
//	from 1.2    opencode.db, with the tables session, message and part
//	from 2.0    the same database, with session_message, whose rows hold their parts unless
//	            session_part does, and session_v2
//
// The database wins for a session that is in the tree too. A session with a parent is a subagent.
// Long tool output is spilled into tool-output/ and shell/.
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

// A source is the kit.Layout of one of the two clients.
type source struct{ name string }

// New returns the source for opencode.
func New() reader.Source { return source{"opencode"}.onKit() }

// NewKilo returns the source for Kilo.
func NewKilo() reader.Source { return source{kilo}.onKit() }

func (s source) onKit() reader.Source {
	return kit.New(kit.Agent{Name: s.name, Roots: s.roots, Client: s.Client(), Layouts: []kit.Layout{s}})
}

// roots are the same on every system.
func (s source) roots(env reader.Env) []string {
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

func (s source) Find(ctx context.Context, root string, warn reader.Warn) (sessions []*kit.Session) {
	if sqlite.Is(root) {
		sessions, err := s.inDatabase(ctx, root)
		if err != nil && ctx.Err() == nil {
			warn(sqlite.Warning(root, err))
		}
		return sessions
	}
	for _, entry := range kit.ReadDir(root, warn) {
		path := filepath.Join(root, entry.Name())
		if !isDatabaseName(entry.Name()) || s.name != kilo && looksLikeKilo(path) {
			continue
		}
		found, err := s.inDatabase(ctx, path)
		if err != nil && ctx.Err() == nil && s.owns(looksLikeKilo(path)) {
			warn(sqlite.Warning(path, err))
		}
		sessions = append(sessions, found...)
	}
	old := tree{filepath.Join(root, "storage")}
	if !s.owns(looksLikeKilo(old.dir)) {
		return sessions
	}
	taken := make(map[string]bool, len(sessions))
	for _, session := range sessions {
		taken[session.ID] = true
	}
	return append(sessions, old.list(ctx, taken, warn)...)
}

func (s source) Detect(ctx context.Context, path string) ([]*kit.Session, error) {
	if sqlite.Is(path) {
		return s.inDatabase(ctx, path)
	}
	old := tree{filepath.Dir(filepath.Dir(filepath.Dir(path)))}
	named, err := old.readSession(path)
	if err != nil || !s.owns(looksLikeKilo(old.dir)) {
		return nil, nil
	}
	named.Parent = ""
	others := old.list(ctx, nil, reader.Ignore) // for its subagents
	for _, other := range others {
		other.Unlisted = true
	}
	return append([]*kit.Session{named}, others...), nil
}

// inDatabase returns the sessions of a database if it is this client's.
func (s source) inDatabase(ctx context.Context, path string) ([]*kit.Session, error) {
	db := &database{DB: sqlite.At(path)}
	return sqlite.Read(ctx, db.DB, func(tx *sqlite.Tx) ([]*kit.Session, error) {
		isKilo, err := db.readSchema(tx)
		if err != nil || !s.owns(isKilo || looksLikeKilo(path)) {
			return nil, err
		}
		return db.list(tx)
	})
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
