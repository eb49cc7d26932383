package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// golden compares a file with what it should hold, or under -update writes that.
func golden(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if readFile(t, path) != want {
		t.Errorf("%s is out of date: run go test ./cmd/clew -run %s -update", path, t.Name())
	}
}

func TestCommandsPageIsTheHelp(t *testing.T) {
	golden(t, filepath.Join(docs, "commands.md"), clewIn(t.TempDir(), "help", "--format", "markdown").stdout)
}

func TestGuideFitsOneScreen(t *testing.T) {
	if lines := strings.Count(clewIn(t.TempDir(), "--help").stdout, "\n"); lines > 30 {
		t.Errorf("the guide has %d lines", lines)
	}
}

// TestManPageFitsEightyColumns checks the lines that man does not fill, which it indents by seven.
func TestManPageFitsEightyColumns(t *testing.T) {
	page := clewIn(t.TempDir(), "help", "--format", "man").stdout
	blocks := regexp.MustCompile(`(?s)\n\.nf\n(.*?)\n\.fi\n`).FindAllStringSubmatch(page, -1)
	if len(blocks) == 0 || !strings.Contains(page, ".TP\n"+`.B \&clew search \(dqretry budget\(dq`) {
		t.Fatalf("no examples, or the guide is no list:\n%s", page)
	}
	for _, block := range blocks {
		for line := range strings.SplitSeq(strings.NewReplacer(`\&`, "", `\(dq`, `"`, `\`, "").Replace(block[1]), "\n") {
			if 7+len(line) > 80 {
				t.Errorf("too long: %s", line)
			}
		}
	}
}

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	shellWord    = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	pageLink     = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(filepath.Join(docs, "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, "../../README.md")
}

// TestExamplesInTheManual runs each "$ clew" line of a console block on the demo home. In the output
// that follows it, "..." stands for any text, or alone on a line for any lines, and "~" for the home.
func TestExamplesInTheManual(t *testing.T) {
	for _, page := range manualPages(t) {
		home := demoHome(t)
		for _, block := range consoleBlock.FindAllStringSubmatch(readFile(t, page), -1) {
			for _, example := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				line, want, _ := strings.Cut(example, "\n")
				args := shellWord.FindAllString(line, -1)
				for i, arg := range args {
					if arg[0] == '"' || arg[0] == '\'' {
						args[i] = arg[1 : len(arg)-1]
					}
				}
				got := clewIn(home, args[1:]...)
				matches := func(output string) bool {
					return outputPattern(want).MatchString(strings.TrimSpace(strings.ReplaceAll(output, home, "~")) + "\n")
				}
				if args[0] != "clew" || !matches(got.stdout) && !matches(got.stdout+got.stderr) {
					t.Errorf("%s: $ %s\ngot:\n%s%s\nwant:\n%s", page, line, got.stdout, got.stderr, want)
				}
			}
		}
	}
}

func outputPattern(want string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.SplitSeq(strings.TrimSpace(want), "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*") + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`)
}

func TestLinksInTheManual(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, link := range pageLink.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
