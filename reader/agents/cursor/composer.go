package cursor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// A composer is one chat in the editor's database.
type composer struct {
	editor *editor
	id     string
}

func (c *composer) path() string    { return c.editor.db.Path() }
func (c *composer) files() []string { return sqlite.Files(c.path()) }

// ownRows selects the composer's row and its bubbles by ranges of the index, given keys.
const ownRows = "FROM cursorDiskKV WHERE (key = ? OR key > ? AND key < ?)"

func (c *composer) keys() []any {
	return []any{"composerData:" + c.id, "bubbleId:" + c.id + ":", "bubbleId:" + c.id + ";"}
}

// value returns a row's value. A damaged page counts as a missing row.
func value(tx *sqlite.Tx, key string) ([]byte, error) {
	rows, err := tx.Rows("SELECT value FROM cursorDiskKV WHERE key = ?", key)
	if len(rows) > 0 {
		return rows[0].Bytes(0), nil
	}
	if sqlite.IsCorrupt(err) {
		err = nil
	}
	return nil, err
}

// read returns the composer's row, and its list of bubbles or of their headers.
func (c *composer) read(tx *sqlite.Tx) (data gjson.Result, list []gjson.Result, err error) {
	rows, err := tx.Rows("SELECT value FROM cursorDiskKV WHERE key = ?", "composerData:"+c.id)
	if len(rows) == 0 || len(rows[0].Bytes(0)) == 0 {
		return data, nil, cmp.Or(err, reader.ErrNoSession)
	}
	if data = validJSON(rows[0].Bytes(0)); !data.Exists() {
		return data, nil, errors.New("the row of chat " + c.id + " is damaged")
	}
	if list = data.Get("fullConversationHeadersOnly").Array(); len(list) == 0 {
		list = data.Get("conversation").Array()
	}
	return data, list, nil
}

// bubble returns the bubble that an element of the list stands for, and no object if it is missing.
func (c *composer) bubble(tx *sqlite.Tx, listed gjson.Result) (gjson.Result, error) {
	if listed.Get("text").Exists() || listed.Get("toolFormerData").Exists() || listed.Get("thinking").Exists() {
		return listed, nil
	}
	row, err := value(tx, "bubbleId:"+c.id+":"+listed.Get("bubbleId").Str)
	return validJSON(row), err
}

func (c *composer) describe(ctx context.Context) (thread.Session, error) {
	s, err := sqlite.Read(ctx, c.editor.db, c.describeRows)
	if err == nil {
		s.Project = cmp.Or(c.editor.directoryOf(ctx, c.id), s.Project)
	}
	return s, err
}

func (c *composer) describeRows(tx *sqlite.Tx) (s thread.Session, err error) {
	data, list, err := c.read(tx)
	if err != nil {
		return s, err
	}
	s.Title, s.Mode = named(data.Get("name").Str), data.Get("unifiedMode").Str
	s.Model, s.Created = chosenModel(data.Get("modelConfig.modelName").Str), recordedTime(data.Get("createdAt"))
	// look reads bubbles in the list's order until done accepts the events of one.
	look := func(done func([]thread.Event) bool) (bool, error) {
		for _, listed := range list {
			bubble, err := c.bubble(tx, listed)
			s.Project = cmp.Or(s.Project, kit.PathOfURL(firstOf(bubble, "workspaceProjectDir", "workspaceUris.0").Str))
			s.Model = cmp.Or(s.Model, chosenModel(bubble.Get("modelInfo.modelName").Str))
			if events := bubbleEvents(bubble, listed); err != nil || len(events) > 0 && done(events) {
				return true, err
			}
		}
		return false, nil
	}
	if _, err := look(func(events []thread.Event) bool {
		s.FirstPrompt = kit.FirstPrompt(events)
		return s.FirstPrompt != ""
	}); err != nil {
		return s, err
	}
	slices.Reverse(list)
	if found, err := look(func(events []thread.Event) bool { s.LastActivity = events[0].Time; return true }); !found || err != nil {
		return s, cmp.Or(err, reader.ErrNoSession)
	}
	s.LastActivity = cmp.Or(s.LastActivity, recordedTime(data.Get("lastUpdatedAt")), s.Created)
	sizes, err := tx.Rows("SELECT sum(octet_length(value)) "+ownRows, c.keys()...)
	if len(sizes) > 0 {
		s.Size = sizes[0].Int(0)
	}
	if sqlite.IsCorrupt(err) { // reading the thread reports the rows that it costs
		err = nil
	}
	return s, err
}

func (c *composer) open(ctx context.Context, _ reader.Options) (*thread.Thread, error) {
	return sqlite.Read(ctx, c.editor.db, func(tx *sqlite.Tx) (*thread.Thread, error) {
		data, list, err := c.read(tx)
		if err != nil {
			return nil, err
		}
		var events []thread.Event
		var usage []thread.Usage
		model, missing, gap := data.Get("modelConfig.modelName").Str, 0, false
		for _, listed := range list {
			bubble, err := c.bubble(tx, listed)
			if err != nil {
				return nil, err
			}
			if !bubble.IsObject() {
				missing, gap = missing+1, true
			}
			for _, event := range bubbleEvents(bubble, listed) {
				event.Origin.Path, event.Gap, gap = c.path(), gap, false
				events = append(events, event)
			}
			model = cmp.Or(bubble.Get("modelInfo.modelName").Str, model)
			if in, out := bubble.Get("tokenCount.inputTokens").Int(), bubble.Get("tokenCount.outputTokens").Int(); in+out > 0 {
				usage = append(usage, thread.Usage{Key: bubbleUUID(bubble), Model: chosenModel(model), Time: recordedTime(bubble.Get("createdAt")), Input: in, Output: out})
			}
		}
		t := thread.FromEvents(events)
		t.Usage, t.Warnings = usage, missingRows(c.path(), missing)
		return t, nil
	})
}

func (c *composer) mayMatch(ctx context.Context, filter reader.Prefilter) (bool, error) {
	return sqlite.Read(ctx, c.editor.db, func(tx *sqlite.Tx) (bool, error) {
		tx.SetFilter(filter)
		rows, err := tx.Rows("SELECT 1 "+ownRows+" AND may_match(value) LIMIT 1", c.keys()...)
		return len(rows) > 0, err
	})
}
