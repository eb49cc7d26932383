package worklog

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A store holds one session in memory.
type store struct {
	root   string
	events []thread.Event
}

func (store) Name() string                                            { return "test" }
func (store) Client() reader.Client                                   { return reader.Client{} }
func (s store) Roots(reader.Env) []string                             { return []string{s.root} }
func (store) Detect(context.Context, string) ([]reader.Handle, error) { return nil, nil }
func (store) Location() reader.Location                               { return reader.Location{ID: "a"} }
func (store) Files(context.Context, reader.Scope) []string            { return nil }

func (s store) Find(context.Context, string, reader.Warn) []reader.Handle { return []reader.Handle{s} }

func (s store) Describe(context.Context) (thread.Session, error) {
	return thread.Session{Project: "/p", Created: s.events[0].Time, LastActivity: s.events[len(s.events)-1].Time}, nil
}

func (s store) Open(context.Context, reader.Options) (*thread.Thread, error) {
	return thread.FromEvents(s.events), nil
}

func TestDays(t *testing.T) {
	at := func(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }
	say := func(when time.Time, role thread.Role, text string) thread.Event {
		return thread.Event{Kind: thread.Message, Role: role, Text: text, Time: when}
	}
	run := func(when time.Time, command, output string, exit int) thread.Event {
		result := &thread.Result{Text: output, Error: exit != 0, ExitCode: exit}
		return thread.Event{Kind: thread.ToolCall, Time: when, Tool: &thread.Tool{Action: thread.Shell, Command: command, Result: result}}
	}
	source := store{t.TempDir(), []thread.Event{
		say(at(1, 9), thread.User, "Write the tide table for March"),
		run(at(1, 10), "git commit -am Tides", "[main 1a2b3c4] Tides", 0),
		say(at(1, 23), thread.Assistant, "It is written."),
		say(at(2, 9), thread.User, "go on"),
		run(at(2, 10), "go test ./...", "--- FAIL: TestTide\n    tide_test.go:9: early\nFAIL", 1),
	}}
	for name, c := range map[string]struct {
		filter catalog.Filter
		zone   *time.Location
		want   []string // the day, its request, and the counts of results, commits and open matters
	}{
		"in UTC":        {catalog.Filter{}, time.UTC, []string{"2026-03-02 #1 false 0 1", "2026-03-01 #1 true 1 0"}},
		"further east":  {catalog.Filter{}, time.FixedZone("", 2*3600), []string{"2026-03-02 #1 true 0 1", "2026-03-01 #1 false 1 0"}},
		"since the 2nd": {catalog.Filter{Since: at(2, 0)}, time.UTC, []string{"2026-03-02 #1 false 0 1"}},
		"until the 2nd": {catalog.Filter{Until: at(2, 0)}, time.UTC, []string{"2026-03-01 #1 true 1 0"}},
	} {
		stores := &catalog.Catalog{Sources: []reader.Source{source}, Warn: func(w thread.Warning) { t.Error(w) }}
		entries, err := Of(t.Context(), stores, c.filter, Options{Zone: c.zone, Warn: stores.Warn})
		var got []string
		for _, e := range entries {
			got = append(got, fmt.Sprint(e.Day, " #", e.Requests[0].Address.Ref, " ", e.Result != nil, len(e.Commits), len(e.Open)))
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
