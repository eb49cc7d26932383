// Command compare shows where two builds of clew differ, which holds a refactoring still. It runs
// the reading commands and MCP tools of both on copies of the repository's fixture homes, and of
// any homes below the folders it is given, and compares standard output, standard error and exit
// status. Run it at the top of the repository:
//
//	go run ./cmd/compare [flags] OLD NEW [FOLDER...]
//
// It exits with 0 if nothing differs, 1 if something does, and 2 on an error. The package's test
// keeps a shorter survey of each fixture home as a golden file.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

type options struct {
	old, new  string
	repo      string
	folders   []string
	homes     *regexp.Regexp
	skip      *regexp.Regexp // nil skips nothing
	work      string
	shown     int
	wholeDiff bool
}

func main() {
	o := options{repo: "."}
	flag.Func("homes", "only the homes whose name matches this `regexp`", regexpFlag(&o.homes))
	flag.Func("skip", "ignore the commands that match this `regexp`", regexpFlag(&o.skip))
	flag.StringVar(&o.work, "work", filepath.Join(os.TempDir(), "clew-compare"),
		"the `folder` that keeps the copied homes and OLD's output between runs")
	flag.IntVar(&o.shown, "n", 3, "show at most `N` differences for each home")
	flag.BoolVar(&o.wholeDiff, "v", false, "print whole diffs, not only the first line that differs")
	flag.Parse()
	if flag.NArg() < 2 {
		fmt.Fprintln(os.Stderr, "usage: compare [flags] OLD NEW [FOLDER...]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	o.old, o.new, o.folders = flag.Arg(0), flag.Arg(1), flag.Args()[2:]
	differing, err := compare(o, os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(2)
	}
	os.Exit(min(differing, 1))
}

func regexpFlag(target **regexp.Regexp) func(string) error {
	return func(text string) (err error) {
		*target, err = regexp.Compile(text)
		return err
	}
}

// compare reports on each home, and returns the number of commands whose output differs.
func compare(o options, report io.Writer) (differing int, err error) {
	homes, err := findHomes(o.repo, o.folders)
	if err != nil {
		return 0, err
	}
	if o.homes != nil {
		homes = slices.DeleteFunc(homes, func(h home) bool { return !o.homes.MatchString(h.name) })
	}
	if len(homes) == 0 {
		return 0, errors.New("no home to compare on")
	}
	oldHash, err := hashFile(o.old)
	if err != nil {
		return 0, err
	}
	total := 0
	for _, h := range homes {
		dir, err := h.copyInto(filepath.Join(o.work, "homes"))
		if err != nil {
			return 0, fmt.Errorf("%s: %w", h.name, err)
		}
		memo := filepath.Join(o.work, "output", oldHash, filepath.Base(dir))
		before, err := record(o.old, dir, memo, fullSurvey)
		if err != nil {
			return 0, fmt.Errorf("%s on %s: %w", o.old, h.name, err)
		}
		after, err := record(o.new, dir, "", fullSurvey)
		if err != nil {
			return 0, fmt.Errorf("%s on %s: %w", o.new, h.name, err)
		}
		changes := differences(before, after)
		if o.skip != nil {
			changes = slices.DeleteFunc(changes, func(d difference) bool { return o.skip.MatchString(d.command) })
		}
		printDifferences(report, h.name, changes, o)
		total += len(before)
		differing += len(changes)
	}
	fmt.Fprintf(report, "%d of %d outputs differ, in %d homes compared\n", differing, total, len(homes))
	return differing, nil
}
