package doctor

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
	"clew/thread"
)

// Without Options.Deep, shapes come from this many of a source's newest sessions, and of a table's newest rows.
const (
	sampledSessions = 50
	sampledRows     = 2000
)

// A Schema is the shapes of one source's records. It holds no value of theirs but the names of
// kinds, no key that may be data, and no path.
type Schema struct {
	Source   string
	Sessions int // that were read
	Versions []string
	Problems map[string]int // by the code of their warning
	Shapes   []Shape
}

// Schemas returns a schema for each of the catalog's sources that has sessions or problems.
func Schemas(ctx context.Context, catalog *catalog.Catalog, options Options) (schemas []Schema) {
	for _, source := range catalog.Sources {
		if schema := newExam(catalog, source).schema(ctx, options); schema.Sessions+len(schema.Problems) > 0 {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

func (e *exam) schema(ctx context.Context, options Options) Schema {
	schema := Schema{Source: e.report.Source, Problems: map[string]int{}}
	for found, session := range e.catalog.Sessions(ctx, catalog.Filter{}) {
		for _, path := range found.Handle.Files(ctx, reader.Scope{Subagents: true}) {
			e.files[path] = true
		}
		if isVersion(session.Version) {
			e.versions[session.Version] = true
		}
		schema.Sessions++
		if schema.Sessions == sampledSessions && !options.Deep {
			break
		}
	}
	s := survey{shapes: map[string]*tally{}}
	for i, path := range slices.Sorted(maps.Keys(e.files)) {
		if err := e.addFile(ctx, &s, path, options); err != nil {
			e.warn(reader.Unreadable(path, err))
		}
		if options.Progress != nil {
			options.Progress(int64(i+1), int64(len(e.files)))
		}
	}
	for w := range e.problems {
		schema.Problems[w.Code]++
	}
	schema.Versions, schema.Shapes = slices.SortedFunc(maps.Keys(e.versions), byVersion), s.sorted()
	return schema
}

func (e *exam) addFile(ctx context.Context, s *survey, path string, options Options) (err error) {
	var warnings []thread.Warning
	switch extension := filepath.Ext(jsonl.PlainName(path)); {
	case sqlite.Is(path):
		_, err = sqlite.Read(ctx, sqlite.At(path), func(tx *sqlite.Tx) (struct{}, error) { return struct{}{}, s.addTables(tx, options) })
	case extension == ".json":
		var document gjson.Result
		document, warnings, err = jsonl.ReadValue(path)
		if document.Exists() {
			s.add("document"+kindOf(document, false), document, false)
		}
	case extension != ".txt" && !strings.HasSuffix(path, "-wal"):
		warnings, err = s.addLines(ctx, path)
	}
	for _, w := range warnings {
		e.warn(w)
	}
	return err
}

func (s *survey) addLines(ctx context.Context, path string) ([]thread.Warning, error) {
	report, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool {
		record := r.Root().Peek()
		// What is salvaged from a damaged line may be any object within a record.
		isEnvelope := record.Get("type").Type == gjson.String && (record.Get("timestamp").Exists() || record.Get("sessionId").Exists() || record.Get("uuid").Exists())
		s.add("line"+kindOf(record, isEnvelope), record, isEnvelope)
		return true
	})
	return report.Warnings(path), err
}

// addTables reports the columns of the tables that hold conversation, and the shapes of their JSON.
// It reads no other table, since those beside them hold credentials.
func (s *survey) addTables(tx *sqlite.Tx, options Options) error {
	names, err := tx.Tables()
	limit := sampledRows
	if options.Deep {
		limit = -1
	}
	for _, name := range names {
		if err != nil {
			return err
		}
		if !isFormatName(name) {
			continue
		}
		columns, _ := tx.Rows("SELECT name, type FROM pragma_table_info(?)", name) // a virtual table may lack its module
		table := s.tallyOf("table " + name)
		table.count++
		for _, column := range columns {
			table.note(shownKey(column.Text(0), true), shownKey(strings.ToLower(column.Text(1)), true))
			if slices.Contains([]string{"message", "messages", "part", "session_message"}, name) && slices.Contains([]string{"data", "content_json", "metadata_json"}, column.Text(0)) && err == nil {
				err = tx.Each("SELECT "+column.Text(0)+" FROM "+name+" ORDER BY rowid DESC LIMIT ?", []any{limit}, func(r sqlite.Row) error {
					if value := gjson.Parse(r.Text(0)); value.Type == gjson.JSON && jsonl.Valid(value.Raw) {
						s.add("column "+name+"."+column.Text(0)+kindOf(value, false), value, false)
					}
					return nil
				})
			}
		}
	}
	return err
}

func isVersion(text string) bool {
	number, _, _ := strings.Cut(text, "-")
	return len(text) <= 24 && strings.Contains(number, ".") && strings.Trim(number, "v0123456789.") == ""
}
