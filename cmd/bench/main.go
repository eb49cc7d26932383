// Command bench times clew beside its peers on generated stores, and checks its answers there.
// It is the source of the figures in docs/performance.md; -help describes its use.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"clew/cmd/bench/corpus"
)

// A part is a group of figures that is asked for by name.
type part struct {
	name, summary string
	needs         []string // programs
	run           func(*bench) error
}

var parts = []part{
	{"read", "outline, read and sessions on a 2 GB Claude Code store", []string{"wc", "jq", "find"}, onClaude(benchRead)},
	{"search", "literals and a regular expression on that store", []string{"rg"}, onClaude(benchSearch)},
	{"cache", "building the cache, its size, and commands with it", []string{"rg", "wc"}, onClaude(benchCache)},
	{"rank", "a ranked search for three uncommon words", []string{"rg"}, onClaude(benchRank)},
	{"blame", "the sessions that touched a rarely touched file", []string{"rg"}, onClaude(benchBlame)},
	{"hook", "the recap of a 200 MB session, asked for and as a hook", []string{"wc"}, onClaude(benchRecap)},
	{"outcomes", "the session that made a commit, and the fixes of a rare and a common error", []string{"rg"}, onClaude(benchOutcomes)},
	{"broad", "statistics, and the searches that need every thread", []string{"rg"}, onClaude(benchBroad)},
	{"cold", "a search with none of the store in the page cache", []string{"sh", "find"}, onClaude(benchCold)},
	{"many", "one session by its id among 50,000, and among 500", nil, benchMany},
	{"pick", "the picker's first rows", nil, onClaude(benchPick)},
	{"startup", "--version, and the cost of agents that are not installed", nil, benchStartup},
	{"codex", "the outline of a 4 GB Codex rollout with lines of 79 MB, also cached", []string{"wc"}, benchCodex},
	{"opencode", "search and outline in a 500 MB opencode database", []string{"sqlite3"}, benchOpencode},
	{"sources", "for each other agent, a search with no hit in 200 MB, and --limit 1", []string{"rg", "sqlite3"}, benchSources},
	{"growth", "commands on a store, and on one with ten times as much of one thing", nil, benchGrowth},
}

const usage = `Usage: go run ./cmd/bench [flags] [PART...]

Each figure is clew's least wall time over its peer's, from alternating runs with a warm page cache.
The stores are generated once and kept: about 12 GB for all parts, which is the default.
Exit status: 0 every target met, 1 a target missed, 2 a wrong answer or an error.
`

// A bench holds the options of a run, and counts its results.
type bench struct {
	clew, dir string
	seed      int64
	scale     float64
	runs      int
	only      string
	model     string

	out, log      io.Writer
	scratch       string // deleted at the end
	text          func() (*corpus.Text, error)
	missed, wrong []string
}

func main() {
	serveAsMeter()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	b := &bench{out: stdout, log: stderr, text: sync.OnceValues(corpus.LoadText)}
	chosen, err := b.parse(args)
	if err == nil {
		err = b.runParts(chosen)
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		fmt.Fprintln(stderr, "bench:", err)
		return 2
	case len(b.wrong) > 0:
		fmt.Fprintln(stdout, "wrong answers:", strings.Join(b.wrong, ", "))
		return 2
	case len(b.missed) > 0:
		fmt.Fprintln(stdout, "missed:", strings.Join(b.missed, ", "))
		return 1
	}
	fmt.Fprintln(stdout, "all targets met")
	return 0
}

func (b *bench) parse(args []string) ([]part, error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(b.log)
	flags.StringVar(&b.clew, "clew", "", "the `binary` to measure (default: one built from this clone)")
	flags.StringVar(&b.dir, "dir", "", "the `folder` that keeps the stores (default: clew-bench-SEED in the temporary folder)")
	flags.Int64Var(&b.seed, "seed", 1, "the random seed of the stores")
	flags.Float64Var(&b.scale, "scale", 1, "the size of the stores; the targets are set for 1")
	flags.IntVar(&b.runs, "runs", 5, "how often each command runs")
	flags.StringVar(&b.only, "only", "", "measure only the figures whose names hold this `text`")
	flags.StringVar(&b.model, "model", "", "the absolute path of a `folder` for clew model install (default: search by stems)")
	flags.Usage = func() {
		fmt.Fprint(b.log, usage, "\nParts:\n")
		for _, p := range parts {
			fmt.Fprintf(b.log, "  %-9s %s\n", p.name, p.summary)
		}
		fmt.Fprint(b.log, "\nFlags:\n")
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if !(b.scale > 0) || b.runs < 1 {
		return nil, errors.New("-scale and -runs must be above 0")
	}
	return choose(flags.Args())
}

func choose(names []string) ([]part, error) {
	var chosen []part
	for _, name := range names {
		i := slices.IndexFunc(parts, func(p part) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no part %q; -help lists them, and flags come first", name)
		}
		chosen = append(chosen, parts[i])
	}
	if chosen == nil {
		chosen = parts
	}
	for _, p := range chosen {
		for _, program := range p.needs {
			if _, err := exec.LookPath(program); err != nil {
				return nil, fmt.Errorf("the part %s needs %s: %w", p.name, program, err)
			}
		}
	}
	return chosen, nil
}

func (b *bench) runParts(chosen []part) (err error) {
	if err := b.makeFolders(); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.clew == "" {
		b.clew, err = b.build("clew", "clew/cmd/clew")
	} else {
		b.clew, err = filepath.Abs(b.clew)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(b.out, "%s/%s, %d cores, %s; seed %d, scale %g, least of %d runs\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.seed, b.scale, b.runs)
	for _, p := range chosen {
		if err := p.run(b); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

// build compiles a package or file as a release is compiled, and returns the program's path.
func (b *bench) build(name, source string) (string, error) {
	program := filepath.Join(b.scratch, name)
	compiler := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, source)
	compiler.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := compiler.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build %s: %w\n%s", source, err, output)
	}
	return program, nil
}
