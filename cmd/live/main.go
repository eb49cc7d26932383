//go:build live

// Command live checks clew inside the agents' real clients. It installs the newest release of each
// with npm, and runs it in a sandbox against a scripted model; -help describes its use.
//
// The program runs twice for each client: outside the sandbox to prepare it, and inside, where the
// loopback is private, as the model and the person at the keyboard.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

const usage = `Usage: go run -tags live ./cmd/live [flags] [CLIENT...]

Runs clew in real clients, by default all of: %s.
It needs Linux on amd64, with bubblewrap, npm, and node, git and tmux under /usr.
Exit status: 0 every check passed, 1 one failed, 2 an error.

`

//go:embed sandbox
var sandboxScript []byte

type options struct {
	dir   string
	clew  string
	parts string
	reuse bool
}

func main() {
	var o options
	flag.StringVar(&o.dir, "dir", filepath.Join(os.TempDir(), "clew-live"), "keep the clients and their homes in `DIR`")
	flag.StringVar(&o.clew, "clew", "", "test this `BINARY` instead of building one")
	flag.StringVar(&o.parts, "parts", "caller,subagent,recap", "run only these `PARTS`")
	flag.BoolVar(&o.reuse, "reuse", false, "do not update a client that is already in DIR")
	inside := flag.Bool("inside", false, "internal: this is the run inside the sandbox")
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), usage, strings.Join(clientNames(), ", "))
		flag.PrintDefaults()
	}
	flag.Parse()

	chosen, err := clientsNamed(flag.Args())
	passed := true
	switch {
	case err != nil:
	case *inside:
		err = runInside(chosen[0], strings.Split(o.parts, ","))
	default:
		passed, err = o.run(chosen)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "live:", err)
		os.Exit(2)
	}
	if !passed {
		os.Exit(1)
	}
}

func (o options) run(chosen []client) (passed bool, err error) {
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return false, err
	}
	if o.clew == "" {
		o.clew = filepath.Join(o.dir, "clew")
		if err := show("go", "build", "-o", o.clew, "clew/cmd/clew"); err != nil {
			return false, err
		}
	}
	var reports []report
	for _, c := range chosen {
		fmt.Println("==", c.name)
		r, err := o.test(c)
		if err != nil {
			return false, fmt.Errorf("%s: %w", c.name, err)
		}
		reports = append(reports, r)
	}
	passed = printTable(reports)
	fmt.Println("\nThe homes, with every request to the model, are in", filepath.Join(o.dir, "homes"))
	return passed, nil
}

// test runs the suite on one client, in a fresh home.
func (o options) test(c client) (r report, err error) {
	clientDir, homeDir := filepath.Join(o.dir, "clients", c.name), filepath.Join(o.dir, "homes", c.name)
	if err := o.install(c, clientDir); err != nil {
		return r, err
	}
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	outside := func(path string) string { return filepath.Join(homeDir, strings.TrimPrefix(path, home)) }
	sandbox := filepath.Join(o.dir, "sandbox")
	err = errors.Join(os.RemoveAll(homeDir), copyProgram(o.clew, outside(clewPath)), copyProgram(self, outside(suitePath)),
		os.WriteFile(sandbox, sandboxScript, 0o700))
	if err != nil {
		return r, err
	}
	if err := show(sandbox, homeDir, clientDir, suitePath, "-inside", "-parts", o.parts, c.name); err != nil {
		return r, err
	}
	data, err := os.ReadFile(outside(reportPath))
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal(data, &r)
}

// install runs no install script, since one would start the client outside the sandbox.
func (o options) install(c client, dir string) error {
	link := filepath.Join(dir, "bin", c.program)
	if _, err := os.Stat(link); err == nil && o.reuse {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	if err := show("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", dir, c.npm+"@latest"); err != nil {
		return err
	}
	if err := os.RemoveAll(link); err != nil {
		return err
	}
	return os.Symlink(filepath.Join("..", "node_modules", c.binary), link)
}

func copyProgram(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, data, 0o700))
}

// show runs a program with its output on ours.
func show(program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(program), err)
	}
	return nil
}

// printTable prints the checks passed of those made, by client and column.
func printTable(reports []report) (passed bool) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "\nclient\tversion\t%s\tresult\n", strings.Join(columns, "\t"))
	passed = true
	for _, r := range reports {
		fmt.Fprintf(table, "%s\t%s\t", r.Client, r.Version)
		for _, column := range columns {
			fmt.Fprintf(table, "%s\t", r.tally(column))
		}
		if slices.ContainsFunc(r.Checks, func(c check) bool { return !c.Passed }) {
			passed = false
			fmt.Fprintln(table, "FAIL")
		} else {
			fmt.Fprintln(table, "pass")
		}
	}
	return passed
}
