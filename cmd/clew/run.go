package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"clew/format"
)

// A process is all that a run knows of the world.
type process struct {
	args           []string
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	dir            string
	beforeStores   func() // if not nil, readies the process for a command that reads the stores
	host           *host  // nil unless the MCP server runs the command
}

// A host is a front end that runs commands within its own process.
type host struct {
	spell   func(args []string) string
	sources []string // if any, the only ones that it serves
}

// spell words a command line that continues the output, as its reader can run it.
func (p *process) spell(args []string) string {
	if p.host != nil {
		return p.host.spell(args)
	}
	return format.Command(args...)
}

// run runs one command line and returns its exit status.
func run(ctx context.Context, proc process) int {
	a := newApp(proc)
	a.interrupted = func() bool { return ctx.Err() != nil && !a.command.neverFail }
	err := a.dispatch(ctx)
	if a.command.neverFail {
		if err = cmp.Or(err, a.flush()); err != nil {
			a.note("clew %s: %s", a.command.name, format.Line(err.Error()))
		}
		return exitDone
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	status, code := classify(err)
	if code != "" {
		a.out.Failure(code, sentence(err))
	}
	if flushErr := a.flush(); isClosedPipe(flushErr) || isClosedPipe(err) {
		return exitDone
	} else if flushErr != nil {
		status, code, err = exitError, "error", fmt.Errorf("cannot write the output: %w", flushErr)
	}
	if code != "" {
		a.note("Error: %s", sentence(err))
	} else if status == exitNothing && a.leftUnread() {
		a.note("Error: Nothing was found, but not everything could be read; see the warnings above.")
		status = exitError
	}
	if code == "usage" && a.command.name != "" {
		a.note("See `clew help %s`.", a.command.name)
	}
	return status
}

func (a *app) dispatch(ctx context.Context) (err error) {
	defer func() {
		// The MCP server must outlive one command, and the hook must not fail its agent.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in clew, please report it: %v", fault)
		}
	}()
	a.out.Format = requestedFormat(a.args)
	name, args := splitCommand(a.args)
	if name == "" {
		switch {
		case slices.Contains(args, "--version") || slices.Contains(args, "-V"):
			a.out.Print("clew " + version() + "\n")
			return nil
		case slices.Contains(args, "--help") || slices.Contains(args, "-h"):
			printGuide(a.out)
			return nil
		}
		name = a.defaultCommand(args)
	}
	var known bool
	if a.command, known = commandNamed(name); !known {
		return unknownCommand(name)
	}
	var act action
	a.flags, act = a.command.flagSet()
	if err := a.flags.parse(args); err != nil {
		return err
	}
	a.out.Format = a.flags.common.format
	if a.flags.common.help {
		printHelp(a.out, a.command)
		return nil
	}
	if a.command.maxArgs != anyNumber && a.flags.NArg() > a.command.maxArgs {
		return usagef("Too many positional arguments: %q. Quote a phrase to make it one.", a.flags.Arg(a.command.maxArgs))
	}
	if !a.command.storeless {
		if a.beforeStores != nil {
			a.beforeStores()
		}
		if err := a.openCatalog(); err != nil {
			return err
		}
	}
	return act(ctx, a, a.flags.Args())
}

// splitCommand takes the command's name out of the arguments. Options may stand before it.
func splitCommand(args []string) (name string, rest []string) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if _, known := commandNamed(arg); known || i == 0 && !strings.HasPrefix(arg, "-") {
			return arg, slices.Concat(args[:i], args[i+1:])
		}
	}
	return "", args
}

// requestedFormat looks ahead for --format, so that a mistake before it is reported in that format too.
func requestedFormat(args []string) format.Format {
	for i, arg := range args {
		value, joined := strings.CutPrefix(arg, "--format=")
		if (arg == "--format" || arg == "-f") && i+1 < len(args) {
			return format.Format(args[i+1])
		} else if joined {
			return format.Format(value)
		}
	}
	return format.Text
}

func unknownCommand(name string) error {
	var names []string
	for _, c := range allCommands() {
		names = append(names, c.name)
	}
	return usagef("Unknown command %q.%s `clew --help` lists the commands.", name, didYouMean(name, names))
}
