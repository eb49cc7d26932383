package opencode

import (
	"context"
	"errors"
	"slices"
	"unsafe"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// orSpilled also accepts the records whose output is elsewhere.
type orSpilled struct{ reader.Prefilter }

func (f orSpilled) Index(raw []byte) int {
	return max(f.Prefilter.Index(raw), namesSpill{}.Index(raw))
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
