package cursor

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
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

func (s *store) form(id string) *form {
	records := rowRecords(s.walk)
	records.MayMatch = s.mayMatch
	f := newForm(id, s.db.Path(), records, kit.Format{Decode: decodeMessage, Fix: fixMessages, Describe: s.describe})
	f.store = s
	return f
}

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
			value, _, err = blob(tx, hex.EncodeToString(value))
			if err != nil {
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

func (s *store) describe(ctx context.Context, _ *kit.Session, d *kit.Description) error {
	if d.OnlyDamage {
		return errors.New("its messages are missing or are not JSON")
	}
	h, err := s.head(ctx)
	d.Title, d.Project = named(h.meta.Get("name").Str), h.project
	d.Model, d.Mode = chosenModel(h.meta.Get("lastUsedModel").Str), h.meta.Get("mode").Str
	d.Created = cmp.Or(kit.FromMillis(h.meta.Get("createdAt").Int()), d.Created)
	d.LastActivity = d.LastRecord // which may be a notification
	return err
}

// chosenModel returns a model's name unless it only says that the client picks one.
func chosenModel(name string) string {
	if name == "default" {
		return ""
	}
	return name
}

// A slot is a place in a store's thread: the id of a message, or else a record.
type slot struct {
	id     []byte
	record string
	// A compaction copies the preamble into its archive, and its summary into what follows.
	archived, summarised bool
}

// read returns "" for a copy.
func (s slot) read(tx *sqlite.Tx) (string, error) {
	if s.record != "" {
		return s.record, nil
	}
	data, _, err := blob(tx, hex.EncodeToString(s.id))
	record := string(data)
	switch {
	case !isObject(record):
		return gapRecord, err
	case s.archived && isPreamble(record) || s.summarised && isSummary(kit.Parse(record)):
		return "", nil
	}
	return record, nil
}

// slotsOf returns the whole thread. The preamble stays in front of what was archived, so that a
// compaction does not move the refs of earlier events.
func slotsOf(tx *sqlite.Tx, h head) (slots []slot, err error) {
	archives, err := archivesOf(tx, h)
	if err != nil {
		return nil, err
	}
	live := h.root[messagesField]
	for ; len(archives) > 0 && len(live) > 0; live = live[1:] {
		record, err := slot{id: live[0]}.read(tx)
		if err != nil {
			return nil, err
		}
		if !isPreamble(record) {
			break
		}
		slots = append(slots, slot{record: record})
	}
	summarised := false
	for _, a := range archives {
		for _, id := range a.messages {
			slots = append(slots, slot{id: id, archived: true, summarised: summarised})
		}
		if len(a.messages) == 0 {
			slots = append(slots, slot{record: gapRecord})
		}
		summarised = a.summary != ""
		if summarised {
			const opening = `{"role":"user","providerOptions":{"cursor":{"isSummary":true}},"content":`
			slots = append(slots, slot{record: string(gjson.AppendJSONString([]byte(opening), a.summary)) + "}"})
		}
	}
	for _, id := range live {
		slots = append(slots, slot{id: id, summarised: summarised})
	}
	if !h.whole {
		slots = append(slots, slot{record: gapRecord})
	}
	return slots, nil
}

func (s *store) walk(ctx context.Context, backward bool, visit func(string) bool) error {
	defer s.db.Close()
	return visitRows(ctx, s.db, visit, func(tx *sqlite.Tx, visit func(string) bool) error {
		h, err := readHead(tx)
		if err != nil || h.root == nil {
			return err
		}
		slots, err := slotsOf(tx, h)
		if backward {
			slices.Reverse(slots)
		}
		for _, slot := range slots {
			record, err := slot.read(tx)
			if err != nil || record != "" && !visit(record) {
				return err
			}
		}
		return err
	})
}

func (s *store) mayMatch(ctx context.Context, _ *kit.Session, filter reader.Prefilter) (bool, error) {
	return readOnce(ctx, s.db, func(tx *sqlite.Tx) (bool, error) {
		tx.SetFilter(filter)
		rows, err := tx.Rows("SELECT 1 FROM blobs WHERE may_match(data) LIMIT 1")
		return len(rows) > 0, err
	})
}

// isObject is false for a row that is damaged or nested too deep.
func isObject(row string) bool { return gjson.Parse(row).IsObject() && jsonl.Valid(row) }
