package corpus

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Source writes the same kind of conversations in one agent's format.
type Source struct {
	Name string // of its figures; the value of --source, and a suffix for a second layout
	// Path is the folder or database below the home that the peer searches.
	Path string
	// For a database: its tables, and the statement that counts the rows which hold a text, given as %s.
	Schema, Count string
	Write         func(*Store, *Chat)
}

// Sources holds those of the part "sources".
var Sources = slices.Concat(documentSources, logSources, databaseSources)

// Common is a word that every prompt of such a store holds.
const Common = "heliotrope"

// A Chat is one session, whatever its format.
type Chat struct {
	ID, Project string
	Start, End  time.Time
	Turns       []Turn
}

// A Turn is a prompt, some shell commands and a reply. Its texts are JSON strings, quotes included.
type Turn struct {
	ID            string
	At, End       time.Time
	Prompt, Reply string
	Calls         []Call
}

// A Call is a shell command with its output, both as JSON strings.
type Call struct {
	ID              string
	At              time.Time
	Command, Output string
}

// Chats describes the store of a Source.
type Chats struct {
	Sessions int
	Needles  Needles
}

// A Store is what a Source writes to. The first error stops it.
type Store struct {
	*database
	dir string
	end time.Time // of the chat that is being written
}

// Chats writes below home 200 sessions, with 1 MB of text in each. A smaller scale makes them fewer.
func (g *Generator) Chats(home string, source Source) (*Chats, error) {
	s := &Store{database: &database{Generator: g}, dir: filepath.Join(home, source.Path)}
	if err := errors.Join(os.RemoveAll(home), os.MkdirAll(filepath.Dir(s.dir), 0o755)); err != nil {
		return nil, err
	}
	if source.Schema != "" {
		s.db, s.err = sql.Open("sqlite", s.dir)
		if s.err != nil {
			return nil, s.err
		}
		defer s.db.Close()
		s.db.SetMaxOpenConns(1)
		s.exec("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;" + source.Schema + "; BEGIN")
	}
	chats := &Chats{Sessions: max(g.scaled(200), 2), Needles: g.needles}
	for i := 0; i < chats.Sessions && s.err == nil; i++ {
		chat := g.chat(epoch.Add(time.Duration(i) * 3 * time.Hour))
		s.end = chat.End
		source.Write(s, chat)
	}
	if source.Schema != "" {
		s.exec("COMMIT; PRAGMA journal_mode=WAL")
	}
	return chats, s.err
}

func (g *Generator) chat(start time.Time) *Chat {
	c := &Chat{ID: g.uuid(), Project: fmt.Sprintf("/home/dev/work/service-%02d", g.rng.Intn(20)), Start: start, End: start}
	summary := &Summary{ID: c.ID}
	now := func() time.Time {
		c.End = g.tick(c.End)
		return c.End
	}
	for size := 0; size < MB; {
		turn := Turn{ID: g.uuid(), At: now(), Prompt: quote(g.message(summary, 1+g.rng.Intn(6)) + " " + Common)}
		for range g.rng.Intn(14) {
			src := g.source()
			call := Call{ID: g.uuid(), At: now(), Command: quote("cat " + src.path), Output: quote(g.decoy(g.excerpt(src, 60), false))}
			turn.Calls, size = append(turn.Calls, call), size+len(call.Output)
		}
		turn.Reply, turn.End = quote(g.message(summary, 3+g.rng.Intn(20))), now()
		c.Turns, size = append(c.Turns, turn), size+len(turn.Prompt)+len(turn.Reply)
	}
	return c
}

// file writes the lines of a file below the source's Path, dated by the end of the chat.
func (s *Store) file(name string, body func(line func(format string, args ...any))) {
	if s.err == nil {
		l := &lines{at: s.end}
		s.err = l.create(filepath.Join(s.dir, name), func() { body(l.line) })
	}
}

// document is file for one line.
func (s *Store) document(name, format string, args ...any) {
	s.file(name, func(line func(string, ...any)) { line(format, args...) })
}

// list returns the elements that text gives for each item, with commas between them.
func list[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), ",")
}
