package opencode

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
)

// spillMark is in every record that names spilled output.
const spillMark = `"outputPath`

// literal is the prefilter for one of the client's own keys.
type literal string

func (l literal) Index(raw []byte) int { return bytes.Index(raw, []byte(l)) }

// orSpilled also accepts the records whose output is elsewhere.
type orSpilled struct{ reader.Prefilter }

func (f orSpilled) Index(raw []byte) int {
	return max(f.Prefilter.Index(raw), literal(spillMark).Index(raw))
}

func accepts(filter reader.Prefilter, data string) bool {
	return filter.Index(unsafe.Slice(unsafe.StringData(data), len(data))) >= 0
}

// mayBeTalk is false only if all that filter accepts of a record is reasoning or a tool's traffic.
func mayBeTalk(filter reader.Prefilter, data string) bool {
	switch doc := gjson.Parse(data); doc.Get("type").Str {
	case "reasoning":
	case "tool":
		if slices.ContainsFunc(callOf(doc).talk(), func(raw string) bool { return accepts(filter, raw) }) {
			return true
		}
	default:
		return true
	}
	return !jsonl.Valid(data) // Open reports the damage
}

func (h *handle) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	wide := filter
	if scope.Spilled {
		wide = orSpilled{filter}
	}
	sessions := h.inScope(scope)
	if db, ok := h.store.(*database); ok {
		ids := make([]string, len(sessions))
		for i, session := range sessions {
			ids[i] = session.id
		}
		if db.screenFor(scope).RulesOut(ctx, wide, ids...) {
			return false, nil
		}
	}
	check := func(data string) error {
		if accepts(filter, data) && (!scope.DefaultFieldsOnly || mayBeTalk(filter, data)) {
			return errStop
		}
		if !scope.Spilled {
			return nil
		}
		if found, err := kit.ScreenFiles(ctx, filter, h.spilledBy(data)); found || err != nil {
			return errStop
		}
		return nil
	}
	err := h.store.read(ctx, func(v view) error {
		for _, session := range sessions {
			if err := v.matching(session.id, wide, check); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, errStop) || sqlite.IsCorrupt(err) { // Open keeps what it can, and reports the rest
		return true, nil
	}
	return false, err
}

func (f *family) spilledFiles(ctx context.Context, session listing) (paths []string) {
	_ = f.store.read(ctx, func(v view) error { // Open reports a store that cannot be read
		paths = nil
		return v.matching(session.id, literal(spillMark), func(data string) error {
			paths = append(paths, f.spilledBy(data)...)
			return nil
		})
	})
	return paths
}

func (f *family) spilledBy(data string) (paths []string) {
	for _, c := range callsIn(gjson.Parse(data)) {
		if path := spillFile(f.dataDir, c); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// spillFile returns the file with a call's whole output, if it still exists. Only the name is taken
// from the record: the store may have moved, and nothing outside it is opened.
func spillFile(dataDir string, c call) string {
	recorded := c.outputPath()
	name := recorded[strings.LastIndexAny(recorded, `/\`)+1:]
	if !strings.HasPrefix(name, "tool_") {
		return ""
	}
	path, _ := jsonl.Locate(filepath.Join(dataDir, "tool-output", name))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}
