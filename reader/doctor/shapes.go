package doctor

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Bounds that keep a report short enough to paste.
const (
	deepestField = 8
	mostFields   = 150 // of one shape
	mostShapes   = 200 // of one source
)

// A Shape is what the records of one kind hold between them.
type Shape struct {
	Record string // "line", "document", "table NAME" or "column TABLE.NAME", and the values that tell its kind
	Count  int
	Fields []Field
}

// A Field is a path of keys, in which "[]" is an element of a list and "*" a key that is withheld.
type Field struct {
	Path  string
	Types []string // of JSON or SQL; or, in quotes, the values of a key that tells a kind
}

// A survey gathers shapes by their Record.
type survey struct{ shapes map[string]*tally }

type tally struct {
	count  int
	fields map[string][]string
}

func (s *survey) tallyOf(record string) *tally {
	if s.shapes[record] == nil && len(s.shapes) >= mostShapes {
		record = "others"
	}
	if s.shapes[record] == nil {
		s.shapes[strings.Clone(record)] = &tally{fields: map[string][]string{}}
	}
	return s.shapes[record]
}

// add takes in a record. The keys of an envelope are the client's own, and need not be known words.
func (s *survey) add(record string, value gjson.Result, isEnvelope bool) {
	t := s.tallyOf(record)
	t.count++
	t.addMembers("", value, 0, isEnvelope)
}

func (t *tally) note(path, kind string) (kept bool) {
	kinds, known := t.fields[path]
	if !known && len(t.fields) >= mostFields {
		return false
	}
	if !slices.Contains(kinds, kind) {
		t.fields[strings.Clone(path)] = append(kinds, kind)
	}
	return true
}

func (t *tally) addMembers(prefix string, parent gjson.Result, depth int, isEnvelope bool) {
	isList := parent.IsArray()
	parent.ForEach(func(key, value gjson.Result) bool {
		name, path := "", prefix+"[]"
		if !isList {
			name = shownKey(key.Str, isEnvelope)
			path = strings.TrimPrefix(prefix+"."+name, ".")
		}
		kind := typeOf(value)
		if slices.Contains(kindKeys, name) && isFormatName(value.Str) {
			kind = `"` + value.Str + `"`
		}
		if t.note(path, kind) && value.Type == gjson.JSON && depth < deepestField && name != withheld && !holdsData(name) {
			t.addMembers(path, value, depth+1, false)
		}
		return true
	})
}

func typeOf(value gjson.Result) string {
	switch {
	case value.IsArray():
		return "array"
	case value.IsObject():
		return "object"
	case value.IsBool():
		return "boolean"
	}
	return strings.ToLower(value.Type.String())
}

// kindOf returns the values that tell records apart, each after a space.
func kindOf(record gjson.Result, isEnvelope bool) (kind string) {
	for _, path := range []string{"type", "subtype", "payload.type", "role"} {
		if value := record.Get(path); value.Type == gjson.String {
			words := strings.SplitN(value.Str, ".", 3) // as in "tool.execution_start"
			for i, word := range words {
				words[i] = shownKey(word, isEnvelope)
			}
			kind += " " + path + "=" + strings.Join(words, ".")
		}
	}
	return kind
}

func (s *survey) sorted() (shapes []Shape) {
	for _, record := range slices.Sorted(maps.Keys(s.shapes)) {
		t := s.shapes[record]
		shape := Shape{Record: record, Count: t.count}
		for _, path := range slices.Sorted(maps.Keys(t.fields)) {
			shape.Fields = append(shape.Fields, Field{path, slices.Sorted(slices.Values(t.fields[path]))})
		}
		shapes = append(shapes, shape)
	}
	return shapes
}
