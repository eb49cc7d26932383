package archive_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/agents"
	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/reader/sqlite"
	"clew/thread"
)

// A world is a home and an archive.
type world struct {
	*testing.T
	home, dir string
	labels    catalog.Labels

	mutex    sync.Mutex
	warnings []string
}

func newWorld(t *testing.T, home string) *world {
	return &world{T: t, home: home, dir: filepath.Join(t.TempDir(), "archive")}
}

func (w *world) originals() *catalog.Catalog {
	return &catalog.Catalog{Sources: agents.Builtin(), Env: reader.Env{Home: w.home, OS: "linux"}, Labels: w.labels, Warn: func(warning thread.Warning) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.warnings = append(w.warnings, warning.Path+": "+warning.Message)
	}}
}

func (w *world) archive() *archive.Archive { return &archive.Archive{Dir: w.dir} }

func (w *world) catalog() *catalog.Catalog {
	c := w.originals()
	c.Archive = w.archive()
	return c
}

func (w *world) trySave() (archive.Summary, error) {
	c := w.originals()
	var sessions []*catalog.Session
	for found := range c.Sessions(w.Context(), catalog.Filter{}) {
		sessions = append(sessions, found)
	}
	return w.archive().Save(w.Context(), c, sessions, func(int64, int64) {})
}

func (w *world) save() archive.Summary {
	w.Helper()
	summary, err := w.trySave()
	readertest.Must(w, err)
	return summary
}

// content is all that commands can learn of a session.
type content struct {
	Session   *thread.Session
	Subagents []thread.Subagent
	Runs      []thread.Run
	Events    [][]thread.Event
	Usage     [][]thread.Usage
	Warnings  [][]thread.Warning
}

// contents prints every session that has files of its own, with the paths of copies as those of originals.
func (w *world) contents() map[string]string {
	all := map[string]string{}
	home := regexp.MustCompile(`"[^"]*` + homeName)
	for _, found := range w.catalog().All(w.Context()) {
		session, err := found.DescribeFully(w.Context())
		if err != nil || sqlite.Is(cmp.Or(session.Transcript, found.Location.Path)) || slices.Contains(found.Source.Client().SharedFiles, filepath.Base(found.Location.Path)) {
			continue
		}
		described := *session
		described.Archived, described.Created, described.LastActivity = false, session.Created.UTC(), session.LastActivity.UTC()
		c := content{Session: &described, Subagents: found.Subagents(w.Context())}
		for i := range len(c.Subagents) + 1 {
			var agent *thread.Subagent
			if i > 0 {
				agent = &c.Subagents[i-1]
			}
			conversation, err := found.Open(w.Context(), agent, reader.Options{Usage: true})
			if readertest.Must(w, err); agent == nil {
				c.Runs, err = conversation.Runs(w.Context())
				readertest.Must(w, err)
			}
			c.Events, c.Usage = append(c.Events, readertest.Events(w, conversation.Thread)), append(c.Usage, conversation.Usage)
			c.Warnings = append(c.Warnings, conversation.Warnings)
			readertest.Must(w, conversation.Close())
		}
		printed, err := json.MarshalIndent(c, "", " ")
		readertest.Must(w, err)
		all[session.Source+":"+session.HexID] = strings.ReplaceAll(home.ReplaceAllString(string(printed), `"~`), `.zst"`, `"`)
	}
	return all
}

const homeName = "home-under-test"

func roundTrip(t *testing.T, fixture string) {
	w := newWorld(t, filepath.Join(t.TempDir(), homeName))
	readertest.Must(t, os.CopyFS(w.home, os.DirFS(fixture)))
	before := w.contents()
	if len(before) == 0 {
		t.Fatal("no session has files of its own")
	}
	first := w.save()
	if first.Failed > 0 || first.Added == 0 {
		t.Fatalf("%+v, with warnings %q", first, w.warnings)
	}
	if again := w.save(); again != (archive.Summary{Unchanged: first.Added, Skipped: first.Skipped}) {
		t.Errorf("the second run: %+v, after %+v", again, first)
	}
	if slices.ContainsFunc(w.catalog().All(t.Context()), func(f *catalog.Session) bool { return f.Archived != nil }) || len(w.catalog().All(t.Context())) != len(w.originals().All(t.Context())) {
		t.Error("copies are listed while their originals are whole")
	}
	readertest.Must(t, os.RemoveAll(w.home))
	if diff := gocmp.Diff(before, w.contents()); diff != "" {
		t.Errorf("without the originals:\n%s", diff)
	}
	t.Logf("%d sessions, %+v", len(before), first)
	for key := range before {
		if _, hexID, _ := strings.Cut(key, ":"); w.archive().Holds(hexID) {
			_, err := w.archive().Remove(hexID)
			readertest.Must(t, err)
		}
	}
	if _, err := os.Stat(filepath.Join(w.dir, "files")); err == nil {
		t.Error("files are left after every session was removed")
	}
}

func TestCopiesReadAsTheirOriginals(t *testing.T) {
	homes, err := filepath.Glob("../agents/*/testdata/home")
	readertest.Must(t, err)
	for _, home := range append(homes, "../../testdata/demo") {
		t.Run(strings.Split(filepath.ToSlash(strings.TrimLeft(home, `./\`)), "/")[0], func(t *testing.T) { roundTrip(t, home) })
	}
}
