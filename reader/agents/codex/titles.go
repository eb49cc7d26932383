package codex

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// A thread's name may be in the client's database, in its index of names or in the rollout, and in
// any one of them alone.

const titlesFile = "session_index.jsonl"

// title returns the name of a thread, given the last that the ends of its files show.
func (h *handle) title(ctx context.Context, own []segment, atEnds string) string {
	id := h.newest().threadID
	row := h.store.database()[id]
	if name := cmp.Or(row.name, h.store.index().byID[id]); name != "" {
		return name
	}
	var recorded string
	for _, seg := range own {
		recorded = cmp.Or(seg.lastName(ctx), recorded)
	}
	return cmp.Or(recorded, atEnds, row.title)
}

// An index holds the names in titlesFile, in which the last line of an id wins.
type index struct {
	path string
	byID map[string]string
}

func readIndex(root string, warn reader.Warn) index {
	path, _ := jsonl.Locate(filepath.Join(root, titlesFile))
	x := index{path: path, byID: map[string]string{}}
	// The result is shared, so no one caller's context may cut it short.
	report, err := jsonl.EachIn(context.Background(), path, jsonl.Options{}, func(r *jsonl.Record) bool {
		if name := r.Get("thread_name"); name.IsString() {
			x.byID[r.Get("id").String()] = name.String()
		}
		return true
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warn(reader.Unreadable(path, err))
	} else if report.Skipped() {
		warn(report.Warnings(path)[0])
	}
	return x
}

// A threadRow is what the client's database calls a thread. Before it had a column for the name,
// that replaced the title, which is otherwise the first prompt.
type threadRow struct{ name, title string }

// stateDatabase returns the newest state_N.sqlite in a folder, or "".
func stateDatabase(dir string) (path string) {
	newest := -1
	for _, entry := range kit.ReadDir(dir, reader.Ignore) {
		var version int
		_, err := fmt.Sscanf(entry.Name(), "state_%d", &version)
		if err == nil && version > newest && strings.HasSuffix(entry.Name(), ".sqlite") {
			path, newest = filepath.Join(dir, entry.Name()), version
		}
	}
	return path
}

func readDatabase(dir string, warn reader.Warn) map[string]threadRow {
	path := stateDatabase(dir)
	if path == "" {
		return nil
	}
	db := sqlite.At(path)
	defer db.Close()
	rows, err := sqlite.Read(context.Background(), db, readThreadRows)
	if err != nil {
		warning := sqlite.Warning(path, err)
		warning.Code, warning.Message = thread.WarnDamaged, "some titles may be missing: "+warning.Message
		warn(warning)
	}
	return rows
}

func readThreadRows(tx *sqlite.Tx) (map[string]threadRow, error) {
	columns, err := tx.Columns("threads")
	if err != nil || !columns.Has("id") {
		return nil, err
	}
	name, title := "NULL", "NULL"
	if columns.Has("name") {
		name = "name"
	}
	if columns.Has("title", "first_user_message") {
		title = "CASE WHEN first_user_message <> '' AND instr(first_user_message, title) = 0 THEN title END"
	}
	rows := map[string]threadRow{}
	err = tx.Each("SELECT id, "+name+", "+title+" FROM threads", nil, func(row sqlite.Row) error {
		rows[row.Text(0)] = threadRow{row.Text(1), row.Text(2)}
		return nil
	})
	return rows, err
}

const nameEvent = "thread_name_updated"

type nameEventFilter struct{}

func (nameEventFilter) Index(raw []byte) int { return bytes.Index(raw, []byte(nameEvent)) }

// lastName searches a whole file for a name. A listing cannot afford that for every file, so it is
// done only for those of the releases about 0.120, which record one.
func (seg *segment) lastName(ctx context.Context) (name string) {
	const firstRelease, lastRelease = 100, 139
	var release int
	_, _ = fmt.Sscanf(seg.head.version, "0.%d", &release)
	if release < firstRelease || release > lastRelease || seg.size > maxPrefiltered {
		return ""
	}
	// Opening the thread reports a file that cannot be read.
	if found, _ := jsonl.Contains(ctx, seg.path, nameEventFilter{}); !found {
		return ""
	}
	_, _ = jsonl.EachIn(ctx, seg.path, jsonl.Options{SkipValues: bulk}, func(r *jsonl.Record) bool {
		if event := r.Get("payload"); string(event.Get("type").Bytes()) == nameEvent {
			name = event.Get("thread_name").String()
		}
		return true
	})
	return name
}
