package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const repo = "../.."

// goldenSurvey is short enough to read in a diff: each event once in full, and each view once.
func goldenSurvey(r *recorder) {
	sessions := listSessions(r)
	if len(sessions) == 0 {
		r.fail(fmt.Errorf("no session is listed: %v", r.results))
		return
	}
	for _, s := range sessions {
		r.clew("outline --times"+everyEvent, s.HexID)
	}
	main := largest(sessions)
	r.clew("export --all")
	r.clew("files", main.HexID)
	r.clew("stats --all")
	r.clew(everywhere+" --cache", searchWord(main))
	r.tool("recap", `{"session":%q}`, main.HexID)
}

func TestGolden(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the golden files hold Unix paths")
	}
	binary := filepath.Join(t.TempDir(), "clew")
	if output, err := exec.Command("go", "build", "-o", binary, "clew/cmd/clew").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	dependOnSources(t)
	homes, err := findHomes(repo, nil)
	succeed(t, err)
	for _, h := range homes {
		t.Run(h.name, func(t *testing.T) {
			dir, err := h.copyInto(t.TempDir())
			succeed(t, err)
			results, err := record(binary, dir, "", goldenSurvey)
			succeed(t, err)
			var got []byte
			for _, r := range results {
				got = fmt.Appendf(got, "$ %s\n%s\n", r.command, r.output)
			}
			path := filepath.Join("testdata", h.name+".golden")
			if *update {
				succeed(t, os.WriteFile(path, got, 0o644))
			}
			want, err := os.ReadFile(path)
			if changes := diff.Diff(path, want, "now", got); err != nil || changes != nil {
				t.Errorf("%s\nIf this is right: go test ./cmd/compare -update", changes)
			}
		})
	}
}

// dependOnSources looks at every Go file, so that "go test" does not reuse a result from before
// one changed: it cannot see what the build of the binary read.
func dependOnSources(t *testing.T) {
	succeed(t, filepath.WalkDir(repo, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		if err == nil && filepath.Ext(path) == ".go" {
			_, err = os.Stat(path)
		}
		return err
	}))
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDifferences(t *testing.T) {
	before := []result{{"same", "a\n"}, {"changed", "a\nb c\n"}, {"gone", "a\n"}}
	after := []result{{"new", "a\n"}, {"changed", "a\nb d\n"}, {"same", "a\n"}}
	want := []difference{{"changed", "a\nb c\n", "a\nb d\n"}, {"gone", "a\n", notRun}, {"new", notRun, "a\n"}}
	got := differences(before, after)
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	var report strings.Builder
	printDifferences(&report, "demo", got, options{shown: 1})
	if want := "demo: changed\n  2 - b c\n  2 + b d\ndemo: and 2 more\n"; report.String() != want {
		t.Errorf("the report is %q, want %q", report.String(), want)
	}
}
