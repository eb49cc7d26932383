package readertest

import (
	"os"
	"path/filepath"
	"testing"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// WriteHome returns a temporary home that holds the given files, named with slashes.
func WriteHome(t testing.TB, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	for name, content := range files {
		path := filepath.Join(home, filepath.FromSlash(name))
		Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		Must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return home
}

// Catalog returns the catalog of one source in a Linux home. Its warnings go to the test's log.
func Catalog(t testing.TB, source reader.Source, home string) *catalog.Catalog {
	t.Helper()
	home, err := filepath.Abs(home)
	Must(t, err)
	return &catalog.Catalog{
		Sources: []reader.Source{source},
		Env:     reader.Env{Home: home, OS: "linux"},
		Warn:    func(w thread.Warning) { t.Logf("warning: %s: %s", w.Path, w.Message) },
	}
}

// Listed returns the sessions that are listed in a home, by id.
func Listed(t testing.TB, source reader.Source, home string) map[string]*thread.Session {
	t.Helper()
	listed := map[string]*thread.Session{}
	for _, found := range Catalog(t, source, home).All(t.Context()) {
		if session, err := found.Describe(t.Context()); err == nil {
			listed[session.ID] = session
		}
	}
	return listed
}

// OpenThread opens, with its usage, a session in a home or, if one is named, its subagent.
func OpenThread(t testing.TB, source reader.Source, home, id, subagent string) *thread.Thread {
	t.Helper()
	found, err := Catalog(t, source, home).Select(t.Context(), id, "")
	Must(t, err)
	var agent *thread.Subagent
	if subagent != "" {
		agent, err = found.SelectSubagent(t.Context(), subagent)
		Must(t, err)
	}
	conversation, err := found.Open(t.Context(), agent, reader.Options{Usage: true})
	Must(t, err)
	t.Cleanup(func() { Must(t, conversation.Close()) })
	return conversation.Thread
}
