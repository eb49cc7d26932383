package kit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
	"clew/thread"
)

// Rows is the rows of a SQLite database, shared by its sessions. Each row is given to the decoder as
// an object with a member for each column, and is read alone, so that a damaged page costs only the
// rows on it. Make one for each database, and use it by pointer.
type Rows struct {
	DB *sqlite.DB
	// Keys selects the rowids of session ?1 in order. With several tables, a second column says which
	// of the Row queries reads each.
	Keys string
	// Backward, if set, is Keys in reverse, which spares a listing the keys before the tail.
	Backward string
	// Row selects the columns of rowid ?1.
	Row []string
	// JSON names the columns that hold JSON, which is embedded as it is. A row is damaged if the first
	// is malformed; another such column is null.
	JSON []string
	// Compose, if set, makes the decoder's object of a row, as where that takes rows of other tables.
	Compose func(tx *sqlite.Tx, row sqlite.Row) ([]byte, error)
	// SortBy, if set, names a numeric column by which the rows are then sorted, ties keeping the order
	// of Keys. Unlike ORDER BY it does not fail as a whole when one row is damaged.
	SortBy string
	// Screen rules sessions out of a search without decoding their rows.
	Screen *sqlite.Screen
	// Match selects anything if a row of session ?1 passes may_match(). It is needed only where the
	// tables of Screen do not say that.
	Match string
	// Owned names the rows that the archive copies for session ?1.
	Owned []reader.Table
}

// OwnedRows implements reader.RowOwner.
func (s *Session) OwnedRows(ctx context.Context, database string) (owned reader.Rows) {
	for _, member := range s.inScope(ctx, reader.Scope{Subagents: true}) {
		if rows, ok := member.Records.(*Rows); ok && rows.DB.Path() == database {
			owned.IDs, owned.Tables = append(owned.IDs, member.ID), rows.Owned
		}
	}
	return owned
}

func (r *Rows) files(*Session) []string { return sqlite.Files(r.DB.Path()) }

func (r *Rows) mayMatch(ctx context.Context, s *Session, filter reader.Prefilter) (bool, error) {
	if r.Screen != nil && r.Screen.RulesOut(ctx, filter, s.ID) {
		return false, nil
	}
	var queries []string
	switch {
	case r.Match != "":
		queries = []string{r.Match}
	case r.Screen != nil:
		for _, table := range r.Screen.Tables {
			queries = append(queries, "SELECT 1 FROM "+table+" WHERE session_id = ?1 AND may_match("+r.Screen.Column+") LIMIT 1")
		}
	default:
		return true, nil
	}
	found, err := sqlite.Read(ctx, r.DB, func(tx *sqlite.Tx) (bool, error) {
		tx.SetFilter(filter)
		for _, query := range queries {
			if rows, err := tx.Rows(query, s.ID); len(rows) > 0 || err != nil {
				return err == nil, err
			}
		}
		return false, nil
	})
	if sqlite.IsCorrupt(err) {
		return true, nil // the scan that follows keeps the sound rows, and reports the rest
	}
	return found, err
}

func (r *Rows) open(ctx context.Context, s *Session) (recordReader, error) {
	return &rowReader{Rows: r, ctx: context.WithoutCancel(ctx), session: s}, nil
}

// In a rowReader's Span, Offset is the rowid and Length picks the query.
type rowReader struct {
	*Rows
	ctx     context.Context // for fetch
	session *Session
	digest  io.Writer // if set, is given each row that is scanned
}

var (
	errStop       = errors.New("stop") // ends a visit early
	errDamagedRow = errors.New("the row holds malformed JSON")
)

// each visits the session's rows in the order of Keys or its reverse. It counts the damaged ones.
func (r *rowReader) each(tx *sqlite.Tx, backward bool, visit func(record) bool) (damaged int, err error) {
	read := func(key sqlite.Row) error {
		switch row, err := r.read(tx, jsonl.Span{Offset: key.Int(0), Length: int32(key.Int(1))}); {
		case errors.Is(err, errDamagedRow) || sqlite.IsCorrupt(err):
			damaged++
		case err != nil:
			return err
		case !visit(row):
			return errStop
		}
		return nil
	}
	switch {
	case !backward:
		err = tx.Each(r.Keys, []any{r.session.ID}, read)
	case r.Backward != "":
		err = tx.Each(r.Backward, []any{r.session.ID}, read)
	default:
		var keys []sqlite.Row
		keys, err = tx.Rows(r.Keys, r.session.ID)
		for i := len(keys) - 1; i >= 0 && err == nil; i-- {
			err = read(keys[i])
		}
	}
	switch {
	case sqlite.IsCorrupt(err):
		return damaged + 1, nil // the keys before the damage have been read
	case errors.Is(err, errStop):
		return damaged, nil
	}
	return damaged, err
}

func (r *rowReader) read(tx *sqlite.Tx, at jsonl.Span) (record, error) {
	if at.Length < 0 || int(at.Length) >= len(r.Row) {
		return record{}, jsonl.ErrChanged
	}
	var object []byte
	err := tx.Each(r.Row[at.Length], []any{at.Offset}, func(row sqlite.Row) (err error) {
		if r.Compose != nil {
			object, err = r.Compose(tx, row)
		} else {
			object, err = r.objectOf(row)
		}
		return err
	})
	if object == nil {
		return record{}, cmp.Or(err, jsonl.ErrChanged)
	}
	value := jsonl.Parse(object)
	if !value.Exists() {
		return record{}, errDamagedRow
	}
	return record{value: value, at: at, origin: thread.Origin{Path: r.DB.Path()}}, err
}

func (r *Rows) objectOf(row sqlite.Row) ([]byte, error) {
	size := 2
	for i, name := range row.Names() {
		text, _ := row.Value(i).(string)
		size += len(name) + len(text) + 32
	}
	object := append(make([]byte, 0, size), '{')
	for i, name := range row.Names() {
		if i > 0 {
			object = append(object, ',')
		}
		object = append(gjson.AppendJSONString(object, name), ':')
		rank := slices.Index(r.JSON, name)
		switch value := row.Value(i).(type) {
		case nil:
			object = append(object, "null"...)
		case int64:
			object = strconv.AppendInt(object, value, 10)
		case float64:
			object = strconv.AppendFloat(object, value, 'f', -1, 64)
		default:
			switch text := row.Text(i); {
			case rank < 0:
				object = gjson.AppendJSONString(object, text)
			case jsonl.Valid(text):
				object = append(object, text...)
			case rank == 0:
				return nil, errDamagedRow
			default:
				object = append(object, "null"...)
			}
		}
	}
	return append(object, '}'), nil
}

func (r *rowReader) scan(ctx context.Context, options reader.Options) ([]Item, []thread.Warning, error) {
	var damaged int
	items, err := sqlite.Read(ctx, r.DB, func(tx *sqlite.Tx) (_ []Item, err error) {
		c := newCollector(r.session, options)
		order := map[jsonl.Span]float64{}
		damaged, err = r.each(tx, false, func(row record) bool {
			if r.SortBy != "" {
				order[row.at] = row.value.Get(r.SortBy).Peek().Float()
			}
			if r.digest != nil {
				_, _ = r.digest.Write(row.value.Written())
			}
			return c.add(row)
		})
		byOrder := func(a, b Item) int { return cmp.Compare(order[a.place.record], order[b.place.record]) }
		if !slices.IsSortedFunc(c.items, byOrder) {
			slices.SortStableFunc(c.items, byOrder)
		}
		return c.items, err
	})
	rejected, _ := damagedIn(items)
	damaged += rejected
	if damaged == 0 {
		return items, nil, err
	}
	message := fmt.Sprintf("skipped rows of session %s that are damaged: %d", r.session.ID, damaged)
	return items, []thread.Warning{{Code: thread.WarnDamaged, Path: r.DB.Path(), Message: message, Count: damaged}}, err
}

func (r *rowReader) head(ctx context.Context, visit func(record) bool) (bool, error) {
	damaged, err := sqlite.Read(ctx, r.DB, func(tx *sqlite.Tx) (int, error) { return r.each(tx, false, visit) })
	return damaged > 0, err
}

func (r *rowReader) tail(ctx context.Context, visit func(record) bool) error {
	_, err := sqlite.Read(ctx, r.DB, func(tx *sqlite.Tx) (int, error) { return r.each(tx, true, visit) })
	return err
}

func (r *rowReader) fetch(at jsonl.Span) (record, error) {
	return sqlite.Read(r.ctx, r.DB, func(tx *sqlite.Tx) (record, error) { return r.read(tx, at) })
}

func (r *rowReader) Close() error { return nil }
