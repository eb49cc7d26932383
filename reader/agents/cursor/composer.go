package cursor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
)

// A composer is one chat in the editor's database.
type composer struct {
	editor *editor
	id     string
	facts  atomic.Pointer[composerFacts] // as its row was last read
}

type composerFacts struct {
	title, mode, model string
	created, updated   time.Time
	parent, startedBy  string // of a subagent: the chat and the id of the call
	children           []string
}

func (c *composer) form() *form {
	records := rowRecords(c.walk)
	records.MayMatch = c.mayMatch
	isEvent := func(item *kit.Item) bool { return item.Part == kit.IsEvent }
	f := newForm(c.id, c.editor.db.Path(), records, kit.Format{Decode: decodeBubble, Fix: c.fix, Describe: c.describe, EndsTail: isEvent})
	f.composer = c
	return f
}

// ownRows is the condition for the row and the bubbles of composer ?1, as ranges of the index.
const ownRows = "(key = 'composerData:' || ?1 OR key > 'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';')"

// value returns a row's value. A damaged page counts as a missing row.
func value(tx *sqlite.Tx, key string) (string, error) {
	rows, err := tx.Rows("SELECT value FROM cursorDiskKV WHERE key = ?", key)
	if len(rows) > 0 {
		return rows[0].Text(0), nil
	}
	if sqlite.IsCorrupt(err) {
		err = nil
	}
	return "", err
}

// read returns the composer's list of bubbles or of their headers, and notes its facts.
func (c *composer) read(tx *sqlite.Tx) ([]kit.Value, error) {
	rows, err := tx.Rows("SELECT value FROM cursorDiskKV WHERE key = ?", "composerData:"+c.id)
	if len(rows) == 0 || rows[0].Text(0) == "" {
		return nil, cmp.Or(err, reader.ErrNoSession)
	}
	row := rows[0].Text(0)
	if !jsonl.Valid(row) {
		return nil, errors.New("the row of chat " + c.id + " is damaged")
	}
	data := kit.Parse(row)
	own := func(path ...string) string { return strings.Clone(data.Get(path...).Str()) } // or it keeps the row in memory
	facts := &composerFacts{
		title: named(own("name")), mode: own("unifiedMode"), model: own("modelConfig", "modelName"),
		created: recordedTime(data.Get("createdAt")), updated: recordedTime(data.Get("lastUpdatedAt")),
		parent: own("subagentInfo", "parentComposerId"), startedBy: own("subagentInfo", "toolCallId"),
	}
	for child := range data.Get("subagentComposerIds").Elements() {
		facts.children = append(facts.children, strings.Clone(child.Str()))
	}
	c.facts.Store(facts)
	list := slices.Collect(data.Get("fullConversationHeadersOnly").Elements())
	if len(list) == 0 {
		list = slices.Collect(data.Get("conversation").Elements())
	}
	return list, nil
}

// known returns the facts, reading the row if that is yet to be done. Choosing a form reports a failure.
func (c *composer) known(ctx context.Context) *composerFacts {
	if c.facts.Load() == nil {
		_, _ = sqlite.Read(ctx, c.editor.db, c.read)
	}
	return cmp.Or(c.facts.Load(), &composerFacts{})
}

// latest returns a time no earlier than the chat's last activity, or the zero time if it records none.
func (c *composer) latest(ctx context.Context) (latest time.Time) {
	const mostUndated = 8 // older bubbles have no time
	seen := 0
	err := c.walk(ctx, true, func(record string) bool {
		latest, seen = recordedTime(kit.Parse(record).Get("bubble", "createdAt")), seen+1
		return latest.IsZero() && seen < mostUndated
	})
	if err != nil {
		return time.Time{}
	}
	facts := c.known(ctx)
	return kit.Later(latest, kit.Later(facts.updated, facts.created))
}

// walk gives each bubble as {"type": that of its header, "bubble": ...}.
func (c *composer) walk(ctx context.Context, backward bool, visit func(string) bool) error {
	return visitRows(ctx, c.editor.db, visit, func(tx *sqlite.Tx, visit func(string) bool) error {
		list, err := c.read(tx)
		if backward {
			slices.Reverse(list)
		}
		for _, listed := range list {
			record, err := c.record(tx, listed)
			if err != nil || !visit(record) {
				return err
			}
		}
		return err
	})
}

func (c *composer) record(tx *sqlite.Tx, listed kit.Value) (record string, err error) {
	bubble := listed.Raw()
	if !listed.Get("text").Exists() && !listed.Get("toolFormerData").Exists() && !listed.Get("thinking").Exists() {
		bubble, err = value(tx, "bubbleId:"+c.id+":"+listed.Get("bubbleId").Str())
	}
	if !isObject(bubble) {
		return gapRecord, err
	}
	return `{"type":` + strconv.FormatInt(listed.Get("type").Int(), 10) + `,"bubble":` + bubble + "}", nil
}

// modelTag marks a change of model, whose name is the item's.
const modelTag = "model"

func (c *composer) fix(sk *kit.Skeleton) error {
	model := c.facts.Load().model
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Part == kit.IsMark && item.Tag == modelTag:
			model = item.Name
		case item.Part == kit.IsUsage:
			item.Usage.Model = chosenModel(model)
		}
	}
	return markGaps(sk)
}

func (c *composer) describe(ctx context.Context, _ *kit.Session, d *kit.Description) error {
	if !d.HasEvents {
		return reader.ErrNoSession
	}
	facts := c.facts.Load()
	d.Title, d.Mode, d.Model = facts.title, facts.mode, cmp.Or(chosenModel(facts.model), d.Model)
	d.Created, d.LastActivity = facts.created, cmp.Or(d.LastRecord, facts.updated, facts.created)
	d.Project = cmp.Or(c.editor.directoryOf(ctx, c.id), d.Project)
	sizes, err := c.editor.db.Rows(ctx, "SELECT sum(octet_length(value)) FROM cursorDiskKV WHERE "+ownRows, c.id)
	if len(sizes) > 0 {
		d.Size = sizes[0].Int(0)
	}
	if sqlite.IsCorrupt(err) { // reading the thread reports the rows that it costs
		return nil
	}
	return err
}

// screenOf returns the screen for the rows that ownRows picks, of the composers whose ids have no colon.
func screenOf(db *sqlite.DB, composers int) *sqlite.Screen {
	return &sqlite.Screen{
		DB: db, Tables: []string{"cursorDiskKV"}, Column: "value", Sessions: composers,
		Where:   "(key > 'bubbleId:' AND key < 'bubbleId;' OR key > 'composerData:' AND key < 'composerData;')",
		Session: "iif(key < 'c', substr(key, 10, instr(substr(key, 10), ':') - 1), substr(key, 14))",
	}
}

func (c *composer) mayMatch(ctx context.Context, _ *kit.Session, filter reader.Prefilter) (bool, error) {
	if !strings.Contains(c.id, ":") && c.editor.screen.RulesOut(ctx, filter, c.id) {
		return false, nil
	}
	return sqlite.Read(ctx, c.editor.db, func(tx *sqlite.Tx) (bool, error) {
		tx.SetFilter(filter)
		rows, err := tx.Rows("SELECT 1 FROM cursorDiskKV WHERE "+ownRows+" AND may_match(value) LIMIT 1", c.id)
		return len(rows) > 0, err
	})
}
