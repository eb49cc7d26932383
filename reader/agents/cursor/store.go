package cursor

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// The fields of a root blob and of an archive.
const (
	messagesField   = 1
	summaryField    = 2 // of an archive
	workspaceField  = 9
	oldArchiveField = 11
	archivesField   = 13
)

// A store is the CLI's database of one chat.
type store struct{ db *sqlite.DB }

func newStore(path string) *store { return &store{sqlite.At(path)} }

func (s *store) path() string    { return s.db.Path() }
func (s *store) files() []string { return sqlite.Files(s.path()) }

// readOnce is sqlite.Read for a database that is one of many, and so must not stay open.
func readOnce[T any](ctx context.Context, db *sqlite.DB, read func(*sqlite.Tx) (T, error)) (T, error) {
	defer db.Close()
	return sqlite.Read(ctx, db, read)
}

// A head is a store's meta row and latest root.
type head struct {
	id, parent, project string
	meta                gjson.Result
	root                map[uint64][][]byte
	whole               bool // the root parsed to its end
}

func (s *store) head(ctx context.Context) (head, error) { return readOnce(ctx, s.db, readHead) }

func readHead(tx *sqlite.Tx) (h head, err error) {
	if columns, err := tx.Columns("blobs"); !columns.Has("id", "data") {
		return h, cmp.Or(err, reader.ErrNoSession)
	}
	rows, err := tx.Rows("SELECT value FROM meta WHERE key = '0'")
	if len(rows) == 0 {
		return h, cmp.Or(err, reader.ErrNoSession)
	}
	meta, err := hex.DecodeString(rows[0].Text(0))
	if err != nil || !jsonl.Valid(string(meta)) {
		return h, errors.New("its meta row is not hex-encoded JSON")
	}
	h.meta = gjson.ParseBytes(meta)
	h.id, h.parent = h.meta.Get("agentId").Str, h.meta.Get("subagentInfo.parentAgentId").Str
	rootID := h.meta.Get("latestRootBlobId").Str
	if rootID == "" {
		return h, nil
	}
	root, found, err := blob(tx, rootID)
	if !found {
		return h, cmp.Or(err, errors.New("the list of its messages is missing"))
	}
	h.root, h.whole = fieldsOf(root)
	if uris := h.root[workspaceField]; len(uris) > 0 {
		h.project = kit.PathOfURL(string(uris[0]))
	}
	return h, nil
}

// blob takes a damaged page for a missing row.
func blob(tx *sqlite.Tx, id string) (data []byte, found bool, err error) {
	rows, err := tx.Rows("SELECT data FROM blobs WHERE id = ?", id)
	if len(rows) > 0 {
		return rows[0].Bytes(0), true, nil
	}
	if sqlite.IsCorrupt(err) {
		err = nil
	}
	return nil, false, err
}

// messageAt returns a message, and no object if it is missing or damaged.
func messageAt(tx *sqlite.Tx, id []byte) (gjson.Result, error) {
	data, _, err := blob(tx, hex.EncodeToString(id))
	return validJSON(data), err
}

// An archive holds the messages that one compaction summarised.
type archive struct {
	messages [][]byte
	summary  string
}

// archivesOf returns a root's archives, oldest first. One that is missing is empty.
func archivesOf(tx *sqlite.Tx, h head) (archives []archive, err error) {
	values, certain := h.root[archivesField], true
	if len(values) == 0 {
		values, certain = h.root[oldArchiveField], false
	}
	for _, value := range values {
		if len(value) == sha256.Size {
			if value, _, err = blob(tx, hex.EncodeToString(value)); err != nil {
				return nil, err
			}
		}
		fields, _ := fieldsOf(value)
		ids := slices.DeleteFunc(fields[messagesField], func(id []byte) bool { return len(id) != sha256.Size })
		if certain || len(ids) > 0 {
			archives = append(archives, archive{ids, string(bytes.Join(fields[summaryField], []byte("\n")))})
		}
	}
	return archives, nil
}

func (s *store) describe(ctx context.Context) (thread.Session, error) {
	return readOnce(ctx, s.db, func(tx *sqlite.Tx) (session thread.Session, err error) {
		h, err := readHead(tx)
		if err != nil {
			return session, err
		}
		archives, err := archivesOf(tx, h)
		if err != nil {
			return session, err
		}
		var ids [][]byte
		for _, a := range append(archives, archive{messages: h.root[messagesField]}) {
			ids = append(ids, a.messages...)
		}
		first, err := firstPrompt(tx, ids)
		if err != nil {
			return session, err
		}
		slices.Reverse(ids)
		last, err := firstPrompt(tx, ids)
		return thread.Session{
			Title: named(h.meta.Get("name").Str), Project: h.project, FirstPrompt: first.Text,
			Model: chosenModel(h.meta.Get("lastUsedModel").Str), Mode: h.meta.Get("mode").Str,
			Created: cmp.Or(kit.FromMillis(h.meta.Get("createdAt").Int()), first.Time), LastActivity: last.Time,
		}, err
	})
}

// chosenModel returns a model's name unless it only says that the client picks one.
func chosenModel(name string) string {
	if name == "default" {
		return ""
	}
	return name
}

// firstPrompt returns the first prompt among messages, if there is one, and an error if they hold no conversation.
func firstPrompt(tx *sqlite.Tx, ids [][]byte) (thread.Event, error) {
	spoken, missing := false, false
	for _, id := range ids {
		message, err := messageAt(tx, id)
		if prompt, found := promptIn(message); found || err != nil {
			return prompt, err
		}
		missing = missing || !message.IsObject()
		spoken = spoken || message.IsObject() && !isPreamble(message)
	}
	switch {
	case spoken:
		return thread.Event{}, nil
	case missing:
		return thread.Event{}, errors.New("its messages are missing or are not JSON")
	}
	return thread.Event{}, reader.ErrNoSession
}

// isPreamble reports whether a message is the context that the client puts in front of a chat.
func isPreamble(message gjson.Result) bool {
	pieces := piecesOf(message)
	return len(pieces) == 1 && pieces[0].Kind == thread.Extra && (pieces[0].Name == "system" || pieces[0].Name == "user_info")
}

// messagesOf returns the whole thread. The preamble stays in front of what was archived, so that a
// compaction does not move the refs of earlier events.
func messagesOf(tx *sqlite.Tx, h head) ([]gjson.Result, error) {
	archives, failure := archivesOf(tx, h)
	load := func(ids [][]byte) (messages []gjson.Result) {
		for _, id := range ids {
			message, err := messageAt(tx, id)
			messages, failure = append(messages, message), cmp.Or(failure, err)
		}
		return messages
	}
	live := load(h.root[messagesField])
	var all []gjson.Result
	for len(live) > 0 && isPreamble(live[0]) {
		all, live = append(all, live[0]), live[1:]
	}
	summarised := false // whether the summary that opens the next stretch has been added already
	add := func(stretch []gjson.Result) {
		all = append(all, slices.DeleteFunc(stretch, func(m gjson.Result) bool { return summarised && isSummary(m) })...)
	}
	for _, a := range archives {
		if add(slices.DeleteFunc(load(a.messages), isPreamble)); len(a.messages) == 0 {
			all = append(all, gjson.Result{})
		}
		if summarised = a.summary != ""; summarised {
			summary := gjson.AppendJSONString(nil, a.summary)
			all = append(all, gjson.Parse(`{"role":"user","providerOptions":{"cursor":{"isSummary":true}},"content":`+string(summary)+"}"))
		}
	}
	if add(live); !h.whole {
		all = append(all, gjson.Result{})
	}
	return all, failure
}

func (s *store) open(ctx context.Context, _ reader.Options) (*thread.Thread, error) {
	messages, err := readOnce(ctx, s.db, func(tx *sqlite.Tx) ([]gjson.Result, error) {
		h, err := readHead(tx)
		if err != nil {
			return nil, err
		}
		return messagesOf(tx, h)
	})
	if err != nil {
		return nil, err
	}
	var kept []gjson.Result
	read := newSequence()
	read.fetch = func(i int) (gjson.Result, thread.Origin, error) { return kept[i], thread.Origin{Path: s.path()}, nil }
	for _, message := range messages {
		if !message.IsObject() {
			read.gap = true
			continue
		}
		kept = append(kept, message)
		read.add(message, false)
	}
	read.Warnings = missingRows(s.path(), len(messages)-len(kept))
	return read.finish(s.path()), nil
}

func missingRows(path string, count int) []thread.Warning {
	if count == 0 {
		return nil
	}
	return []thread.Warning{{Code: thread.WarnGap, Path: path, Message: fmt.Sprintf("the thread has %s missing or damaged", thread.Plural(count, "row"))}}
}

func (s *store) mayMatch(ctx context.Context, filter reader.Prefilter) (bool, error) {
	return readOnce(ctx, s.db, func(tx *sqlite.Tx) (bool, error) {
		tx.SetFilter(filter)
		rows, err := tx.Rows("SELECT 1 FROM blobs WHERE may_match(data) LIMIT 1")
		return len(rows) > 0, err
	})
}

// validJSON parses a row, and returns nothing for one that is damaged or nested too deep.
func validJSON(row []byte) gjson.Result {
	if !json.Valid(row) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(row)
}
