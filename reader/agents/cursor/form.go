package cursor

import (
	"context"
	"fmt"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// A form is one of the ways in which a chat is kept. It is the Data of its own session.
type form struct {
	*kit.Session
	chat     *chat
	store    *store    // set in the storeForm
	composer *composer // set in the editorForm
}

// The forms, best first.
const (
	storeForm = iota
	editorForm
	logForm
	textForm
	promptsForm
	formCount
)

// newForm completes format with what all forms share.
func newForm(id, path string, records kit.Records, format kit.Format) *form {
	format.Tools, format.Children, format.Task = &toolNames, childSessions, taskOf
	if format.EndsTail == nil {
		format.EndsTail = (*kit.Item).IsPrompt // replies and calls have no time
	}
	f := &form{Session: &kit.Session{ID: id, Path: path, Records: records, Format: &format}}
	f.Data = f
	return f
}

func formOf(s *kit.Session) *form { return s.Data.(*form) }

// gapRecord stands for a row that is missing or damaged.
const (
	gapTag    = "missing row"
	gapRecord = `{"` + gapTag + `":true}`
)

// addGap notes a gapRecord, and reports whether record is one.
func addGap(record kit.Value, out *kit.Out) bool {
	isGap := record.Get(gapTag).IsTrue()
	if isGap {
		out.Mark(gapTag)
	}
	return isGap
}

// markGaps marks the event that follows each missing row.
func markGaps(sk *kit.Skeleton) error {
	gap := false
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Tag == gapTag && item.Part == kit.IsMark:
			gap = true
		case item.Part == kit.IsEvent:
			item.Gap, gap = gap, false
		}
	}
	return nil
}

// rowRecords is the Replay of a form that is rows of a database. walk gives their records in
// either direction until visit returns false.
func rowRecords(walk func(ctx context.Context, backward bool, visit func(string) bool) error) kit.Replay {
	read := func(ctx context.Context, s *kit.Session, add func(string, thread.Origin) bool) ([]thread.Warning, error) {
		missing := 0
		err := walk(ctx, false, func(record string) bool {
			if record == gapRecord {
				missing++
			}
			return add(record, thread.Origin{})
		})
		if missing == 0 {
			return nil, err
		}
		message := fmt.Sprintf("the thread has %s missing or damaged", thread.Plural(missing, "row"))
		return []thread.Warning{{Code: thread.WarnGap, Path: s.Path, Message: message}}, err
	}
	return kit.Replay{
		Read:     read,
		Backward: func(ctx context.Context, _ *kit.Session, add func(string) bool) error { return walk(ctx, true, add) },
		Files:    func(s *kit.Session) []string { return sqlite.Files(s.Path) },
	}
}

// visitRows runs walk in a transaction. Records that were given cannot be taken back, so where a
// writer gets in the way and walk is run again, it must repeat them.
func visitRows(ctx context.Context, db *sqlite.DB, visit func(string) bool, walk func(*sqlite.Tx, func(string) bool) error) error {
	var given []string
	more := true
	_, err := sqlite.Read(ctx, db, func(tx *sqlite.Tx) (none struct{}, err error) {
		seen, changed := 0, false
		err = walk(tx, func(record string) bool {
			if seen < len(given) {
				changed = given[seen] != record
			} else {
				given, more = append(given, record), visit(record)
			}
			seen++
			return !changed && (more || seen < len(given))
		})
		if changed {
			return none, jsonl.ErrChanged
		}
		return none, err
	})
	return err
}
