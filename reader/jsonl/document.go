package jsonl

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/thread"
)

// ReadDocument returns a file that is one JSON object, and one past MaxDepth as an error. If the
// object is cut or malformed it comes with a warning: gjson still reaches what precedes the
// damage, and the caller keeps the parts that are gjson.Valid.
func ReadDocument(path string) (gjson.Result, []thread.Warning, error) {
	return readDocument(path, "{")
}

// ReadValue is ReadDocument for a file that may be an array too.
func ReadValue(path string) (gjson.Result, []thread.Warning, error) {
	return readDocument(path, "{[")
}

// WholeObjects returns the elements of an array in a document that are objects and not damaged.
func WholeObjects(list gjson.Result) []gjson.Result {
	return slices.DeleteFunc(list.Array(), func(element gjson.Result) bool {
		return !element.IsObject() || !gjson.Valid(element.Raw)
	})
}

func readDocument(path, openers string) (gjson.Result, []thread.Warning, error) {
	content, err := ReadAll(path)
	content = bytes.TrimLeft(content, blank)
	if err != nil || len(content) == 0 {
		return gjson.Result{}, nil, err
	}
	if strings.IndexByte(openers, content[0]) < 0 {
		return gjson.Result{}, damaged(path, "it is not a JSON object"), nil
	}
	length, tooDeep := balancedAtStart(content)
	if tooDeep {
		err := fmt.Errorf("it is nested deeper than %d", MaxDepth)
		return gjson.Result{}, nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	var warnings []thread.Warning
	if length == 0 || !gjson.ValidBytes(content) {
		warnings = damaged(path, "the JSON is cut or malformed; only its whole parts are read")
	}
	if length > 0 {
		content = content[:length]
	}
	return gjson.Parse(Borrow(content)), warnings, nil
}

func damaged(path, message string) []thread.Warning {
	return []thread.Warning{{Code: thread.WarnDamaged, Path: path, Message: message}}
}

// Valid is gjson.Valid that refuses text nested past MaxDepth. Readers use no other, since gjson
// recurses, and no check of a record sees the JSON that is inside its strings.
func Valid(text string) bool {
	if len(text) > MaxDepth && strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth {
		if _, tooDeep := balancedAtStart([]byte(strings.TrimLeft(text, blank))); tooDeep {
			return false
		}
	}
	return gjson.Valid(text)
}
