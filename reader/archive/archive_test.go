package archive_test

import (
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
	"clew/reader/sqlite/sqlitetest"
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

func (w *world) archive() *archive.Archive {
	return &archive.Archive{Dir: w.dir, Sources: agents.Builtin(), Env: reader.Env{Home: w.home, OS: "linux"}}
}

func (w *world) catalog() *catalog.Catalog {
	c := w.originals()
	c.Archive = w.archive()
	return c
}

func (w *world) trySave() (archive.Summary, error) { return w.saveFrom(w.originals(), func() {}) }

func (w *world) saveFrom(c *catalog.Catalog, step func()) (archive.Summary, error) {
	var sessions []*catalog.Session
	for found := range c.Sessions(w.Context(), catalog.Filter{}) {
		sessions = append(sessions, found)
	}
	return w.archive().Save(w.Context(), c, sessions, func(int64, int64) { step() })
}

func (w *world) verify() archive.Verdict {
	w.Helper()
	verdict, err := w.archive().Verify(w.Context(), w.originals(), func(string) bool { return true })
	readertest.Must(w, err)
	return verdict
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

// contents prints every session that can be archived, with the paths of copies as those of originals.
func (w *world) contents() map[string]string {
	all := map[string]string{}
	home := regexp.MustCompile(`"[^"]*` + homeName)
	for _, found := range w.catalog().All(w.Context()) {
		session, err := found.DescribeFully(w.Context())
		if err != nil || slices.Contains(found.Source.Client().SharedFiles, filepath.Base(found.Location.Path)) {
			continue
		}
		described := *session
		described.Archived, described.Created, described.LastActivity = false, session.Created.UTC(), session.LastActivity.UTC()
		c := content{Session: &described, Subagents: slices.Concat(found.Subagents(w.Context()))}
		for i := range len(c.Subagents) + 1 {
			var agent *thread.Subagent
			if i > 0 {
				agent = &c.Subagents[i-1]
			}
			conversation, err := found.Open(w.Context(), agent, reader.Options{Usage: true})
			readertest.Must(w, err)
			if agent == nil {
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

// events returns the texts of each listed session's threads.
func (w *world) events() map[string][]string {
	all := map[string][]string{}
	for found, session := range w.catalog().Sessions(w.Context(), catalog.Filter{}) {
		for _, agent := range found.Threads(w.Context()) {
			open, err := found.Open(w.Context(), agent, reader.Options{})
			readertest.Must(w, err)
			for _, event := range readertest.Events(w, open.Thread) {
				all[session.Source+":"+session.HexID] = append(all[session.Source+":"+session.HexID], event.Text)
			}
			readertest.Must(w, open.Close())
		}
	}
	return all
}

const homeName = "home-under-test"

func roundTrip(t *testing.T, fill func(home string)) {
	w := newWorld(t, filepath.Join(t.TempDir(), homeName))
	fill(w.home)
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
	events := w.events()
	readertest.Must(t, os.Remove(filepath.Join(w.dir, "index.json")))
	if diff := gocmp.Diff(events, w.events()); diff != "" {
		t.Errorf("without the index:\n%s", diff)
	}
	w.home = t.TempDir() // the stores are no longer where the sources look
	if verdict := w.verify(); verdict.Sessions != first.Added || len(verdict.Damaged)+len(verdict.Mended) > 0 {
		t.Errorf("%+v, after %+v", verdict, first)
	}
	if diff := gocmp.Diff(events, w.events()); diff != "" {
		t.Errorf("with the index made again:\n%s", diff)
	}
	for key := range before {
		if _, hexID, _ := strings.Cut(key, ":"); w.archive().Holds(t.Context(), hexID) {
			_, err := w.archive().Remove(t.Context(), hexID)
			readertest.Must(t, err)
		}
	}
	if left := slices.Concat(w.below("files"), w.below("sessions")); len(left) > 0 {
		t.Errorf("left after every session was removed: %q", left)
	}
}

func TestCopiesReadAsTheirOriginals(t *testing.T) {
	homes, err := filepath.Glob("../agents/*/testdata/home")
	readertest.Must(t, err)
	if len(homes) == 0 {
		t.Fatal("no reader has a sample home")
	}
	for _, fixture := range append(homes, "../../testdata/demo") {
		t.Run(strings.TrimPrefix(filepath.ToSlash(fixture), "../"), func(t *testing.T) {
			roundTrip(t, func(home string) { readertest.Must(t, os.CopyFS(home, os.DirFS(fixture))) })
		})
	}
}

func TestCopiesOfRowsReadAsTheirOriginals(t *testing.T) {
	scripts, err := filepath.Glob("../../testdata/databases/*.sql")
	readertest.Must(t, err)
	if len(scripts) == 0 {
		t.Fatal("there is no sample database")
	}
	for _, path := range scripts {
		t.Run(filepath.Base(path), func(t *testing.T) {
			script, err := os.ReadFile(path)
			readertest.Must(t, err)
			place, _, _ := strings.Cut(strings.TrimPrefix(string(script), "-- "), "\n")
			roundTrip(t, func(home string) { sqlitetest.Build(t, filepath.Join(home, strings.TrimSpace(place)), string(script)) })
		})
	}
}
