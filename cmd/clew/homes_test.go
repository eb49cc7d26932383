package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clew/reader/sqlite/sqlitetest"
)

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachHome runs a subtest on a copy of every source's fixture home, and on a home of databases.
// Any user can read the copy.
func eachHome(t *testing.T, test func(t *testing.T, home string)) {
	fixtures, err := filepath.Glob("../../reader/agents/*/testdata/home")
	succeed(t, err)
	fill := map[string]func(*testing.T, string){"claude": copyOf(filepath.Join(testdata, "demo")), "databases": buildDatabases}
	for _, fixture := range fixtures {
		fill[filepath.Base(filepath.Dir(filepath.Dir(fixture)))] = copyOf(fixture)
	}
	for name, build := range fill {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			build(t, home)
			succeed(t, os.Chmod(filepath.Dir(home), 0o755))
			for _, path := range append(pathsIn(t, home), home) {
				succeed(t, os.Chmod(path, 0o755))
				succeed(t, os.Chtimes(path, fixtureTime, fixtureTime))
			}
			test(t, home)
		})
	}
}

// fixtureTime is that of every copied file, since some sessions have no other.
var fixtureTime = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

func copyOf(fixture string) func(*testing.T, string) {
	return func(t *testing.T, home string) { succeed(t, os.CopyFS(home, os.DirFS(fixture))) }
}

// buildDatabases runs the scripts in testdata/databases, whose first lines say where each belongs.
func buildDatabases(t *testing.T, home string) {
	scripts, err := filepath.Glob(filepath.Join(testdata, "databases", "*.sql"))
	succeed(t, err)
	for _, name := range scripts {
		script, err := os.ReadFile(name)
		succeed(t, err)
		place, _, _ := strings.Cut(strings.TrimPrefix(string(script), "-- "), "\n")
		sqlitetest.Build(t, filepath.Join(home, place), "PRAGMA journal_mode=WAL;"+string(script))
	}
}

// pathsIn lists the files and folders below a folder.
func pathsIn(t *testing.T, dir string) (paths []string) {
	succeed(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths[1:]
}

func searchEverywhere(query ...string) []string {
	return append([]string{"search", "--all", "--in", "all", "--subagents", "--abandoned"}, query...)
}

// surveys are commands that between them read all of a home, with and without the prefilter.
var surveys = [][]string{{"sessions", "--all"}, searchEverywhere("--regex", "."), searchEverywhere("xyzzy")}

// everyEvent is the survey that prints a line for each.
const everyEvent = 1
