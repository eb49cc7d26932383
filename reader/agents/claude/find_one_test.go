package claude

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/thread"
)

func TestASessionFoundByItsIDIsTheOneThatIsListed(t *testing.T) {
	old := `,"version":"2.0.5"`
	files := map[string]string{
		"-shop/$1.jsonl":                   transcript(user("Alone"), says("Yes")),
		"-shop/$1/subagents/agent-a.jsonl": transcript(user("Help")),
		"-shop/$2.jsonl":                   transcript(user("Moves on"), says("Yes"), continuedIn(3)),
		"-work/$3.jsonl":                   transcript(user(strings.Repeat("Long. ", probeSize))+`,"sessionKind":"bg"`, says("Yes"), user("More")),
		"-shop/$4.jsonl":                   transcript(user("Is compacted"), continuedIn(5)),
		"-work/$5.jsonl":                   transcript(compacted+`,"uuid":"c"`, user("Summary")+isSummary+`,"uuid":"s"`, says("On")+`,"uuid":"r"`),
		"-shop/$6.jsonl":                   transcript(user("Old") + old + `,"uuid":"leaf"`),
		"-shop/$7.jsonl":                   transcript(`{"type":"summary","summary":"Titled elsewhere","leafUuid":"leaf"}`, user("Next")+old),
		"-shop/$8.jsonl":                   transcript(user("Twice")),
		"-work/$8.jsonl":                   transcript(user("Twice"), says("Longer")),
	}
	for i := range 2 * smallStore {
		files[fmt.Sprint("-crowd/", i)] = ""
	}
	home := newHome(t, files).dir
	type reading struct {
		Session   *thread.Session
		Subagents []thread.Subagent
		Events    []thread.Event
	}
	read := func(found *catalog.Session) reading {
		session, err := found.DescribeFully(t.Context())
		readertest.Must(t, err)
		open, err := found.Open(t.Context(), nil, reader.Options{})
		readertest.Must(t, err)
		defer open.Close()
		return reading{session, found.Subagents(t.Context()), readertest.Events(t, open.Thread)}
	}
	alone, linked := 0, 0
	for _, listed := range readertest.Catalog(t, New(), home).All(t.Context()) {
		if _, err := listed.Describe(t.Context()); err != nil {
			continue
		}
		stores := readertest.Catalog(t, New(), home)
		found, err := stores.Select(t.Context(), listed.Location.ID, "")
		readertest.Must(t, err)
		if len(found.Handle.(*session).store.sessions) == 0 {
			alone++
		} else {
			linked++
		}
		if diff := cmp.Diff(read(listed), read(found)); diff != "" {
			t.Errorf("%s (-listed +found):\n%s", listed.Location.ID, diff)
		}
		if !slices.Contains(stores.All(t.Context()), found) {
			t.Errorf("%s is not among all sessions", listed.Location.ID)
		}
	}
	if alone != 3 || linked != 5 { // 1, 6 and 7 need no other folder
		t.Errorf("%d sessions were found alone, and %d with their store", alone, linked)
	}
}
