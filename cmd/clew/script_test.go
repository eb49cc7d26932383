package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"clew/cmd/clew/cli"
	"clew/outline/budget"
)

var update = flag.Bool("update", false, "rewrite expected output in scripts and golden files")

const testdata = "../../testdata"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"clew": main})
}

// TestScripts runs testdata/script. A script starts in an empty $WORK, with a clean environment,
// HOME at an empty folder, and $DEMO naming the demo home, which it must not write to.
func TestScripts(t *testing.T) {
	demo, err := filepath.Abs(filepath.Join(testdata, "demo"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(testdata, "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, "HOME="+home, "USERPROFILE="+home, "DEMO="+demo, "TZ=UTC")
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":  scriptExits,
			"within": scriptWithin,
			"usedemo": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(os.CopyFS(ts.Getenv("HOME"), os.DirFS(demo)))
			},
		},
	})
}

// scriptExits is "exits STATUS PROGRAM ARGS...": it runs the program and expects that exit status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// scriptWithin is "within TOKENS": the last standard output fits that budget.
func scriptWithin(ts *testscript.TestScript, _ bool, args []string) {
	tokens, err := strconv.Atoi(args[0])
	ts.Check(err)
	if cost := budget.Cost(ts.ReadFile("stdout")); cost > tokens {
		ts.Fatalf("the output costs %d tokens, over %d", cost, tokens)
	}
}

type outcome struct {
	stdout, stderr string
	status         int
}

// The exit statuses.
const (
	exitDone        = 0
	exitNothing     = 1
	exitError       = 2
	exitInterrupted = 130
)

func run(ctx context.Context, proc cli.Process) int { return int(cli.Run(ctx, proc)) }

// processIn returns a process that starts in home, with HOME as its whole environment.
func processIn(home string, args ...string) cli.Process {
	home, _ = filepath.Abs(home)
	return cli.Process{
		Args: args, Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard, Dir: home, Version: version(),
		Getenv: func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] },
	}
}

func commandNamed(t *testing.T, name string) cli.Command {
	t.Helper()
	commands := cli.Commands()
	at := slices.IndexFunc(commands, func(c cli.Command) bool { return c.Name == name })
	if at < 0 {
		t.Fatalf("no command %s", name)
	}
	return commands[at]
}

// clewIn runs a command line in this process.
func clewIn(home string, args ...string) outcome {
	var stdout, stderr strings.Builder
	proc := processIn(home, args...)
	proc.Stdout, proc.Stderr = &stdout, &stderr
	status := run(context.Background(), proc)
	return outcome{stdout.String(), stderr.String(), status}
}
