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

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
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
	p := kit.Parse(data)
	switch p.Get("type").Str() {
	case "reasoning":
	case "tool":
		c := callOf(p)
		talk := []kit.Value{c.state.Get("error"), c.meta.Get("answers")}
		if c.action == thread.Shell {
			talk = append(talk, c.state.Get("input"))
		}
		if slices.ContainsFunc(talk, func(value kit.Value) bool { return accepts(filter, value.Raw()) }) {
			return true
		}
	default:
		return true
	}
	return !jsonl.Valid(data) // Open reports the damage
}

var errFound = errors.New("found")

// mayMatch screens a session and its spilled output in one pass.
func mayMatch(ctx context.Context, s *kit.Session, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	store, wide := placementOf(s).store, filter
	if scope.Spilled {
		wide = orSpilled{filter}
	}
	if db, isDatabase := store.(*database); isDatabase {
		screen := db.screen
		if scope.DefaultFieldsOnly {
			screen = db.talkScreen
		}
		if screen.RulesOut(ctx, wide, s.ID) {
			return false, nil
		}
	}
	err := store.matching(ctx, s, wide, func(data string) error {
		if accepts(filter, data) && (!scope.DefaultFieldsOnly || mayBeTalk(filter, data)) {
			return errFound
		}
		if !scope.Spilled {
			return nil
		}
		if found, err := kit.ScreenFiles(ctx, filter, spilledBy(s, data)); found || err != nil {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) || sqlite.IsCorrupt(err) { // Open keeps what it can, and reports the rest
		return true, nil
	}
	return false, err
}

func spilledFiles(s *kit.Session, scope reader.Scope) (paths []string) {
	if !scope.Spilled {
		return nil
	}
	// Open reports a store that cannot be read.
	_ = placementOf(s).matching(context.Background(), s, literal(spillMark), func(data string) error {
		paths = append(paths, spilledBy(s, data)...)
		return nil
	})
	return paths
}

// spilledBy returns the files of the calls in a part or in a row of session_message.
func spilledBy(s *kit.Session, data string) (paths []string) {
	record := kit.Parse(data)
	for _, p := range append(slices.Collect(record.Get("content").Objects()), record) {
		if path := spillFile(s, callOf(p)); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// spillFile returns the file with a call's whole output, if it still exists. Only the name is taken
// from the record: the store may have moved, and nothing outside it is opened.
func spillFile(s *kit.Session, c call) string {
	recorded := c.outputPath()
	name := recorded[strings.LastIndexAny(recorded, `/\`)+1:]
	if !strings.HasPrefix(name, "tool_") {
		return ""
	}
	path, _ := jsonl.Locate(filepath.Join(placementOf(s).dataDir(), "tool-output", name))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}
