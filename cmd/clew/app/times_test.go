package app

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clew/reader"
)

func TestTimesInWords(t *testing.T) {
	now := time.Date(2026, 3, 2, 0, 30, 0, 0, time.FixedZone("", 9*60*60))
	for text, want := range map[string]string{
		"today":      "2026-03-02T00:00:00+09:00",
		"Yesterday":  "2026-03-01T00:00:00+09:00",
		"last week":  "2026-02-23T00:00:00+09:00",
		"last-week":  "2026-02-23T00:00:00+09:00",
		"2026-02-20": "2026-02-20T00:00:00+09:00",
		"1d":         "2026-03-01T00:30:00+09:00",
	} {
		if got, err := parseTime(text, now); err != nil || got.Format(time.RFC3339) != want {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	if _, err := parseTime("last", now); err == nil {
		t.Error(`"last" is taken for a time`)
	}
}

// The session began on 2026-03-10 at 09:12 UTC, which is the evening before in the local zone.
func TestDatesAreLocalOnATerminalOnly(t *testing.T) {
	defer func(usual *time.Location) { time.Local = usual }(time.Local)
	time.Local = time.FixedZone("", -11*60*60)
	demo, _ := filepath.Abs("../../../testdata/demo")
	const session = "c085cb640b26d0"
	budgetFile := PathHistory{Path: "/home/dev/code/payments/gateway/budget.go"}
	for _, request := range []Request{
		Sessions{Words: []string{"retry", "budget"}, Filters: Filters{All: true}},
		Search{Words: []string{"retry budget"}, Session: Given(session)},
		Outline{View: View{Target: Target{Session: session + "#2"}}, Times: true},
		Stats{Session: Given(session)},
		Blame{PathHistory: budgetFile},
		Restore{PathHistory: budgetFile, List: true},
	} {
		for terminal, want := range map[bool]string{true: "2026-03-09 ", false: "2026-03-10 "} {
			var out, notes strings.Builder
			env := reader.Env{Home: t.TempDir(), OS: "linux", Vars: func(string) string { return "" }}
			a := New(Options{Env: env, Roots: []string{demo}}, Frontend{Out: &out, Notes: &notes, Width: 200, OutIsTerminal: terminal})
			if a.Finish(a.Do(t.Context(), request)) != Done || !strings.Contains(out.String(), want) {
				t.Errorf("%T on a terminal (%v) has no %s:\n%s%s", request, terminal, want, &out, &notes)
			}
		}
	}
}
