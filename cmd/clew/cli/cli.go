// Package cli is the command line. Each command's file binds flags and arguments to the fields of a
// request of package app; parsing, help, the manual, completion and the spelling of continuations
// all derive from those bindings and from the table in commands.go.
package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"clew/cmd/clew/app"
	"clew/cmd/clew/mcpserver"
	"clew/format"
	"clew/reader"
)

// A Process is all that a run knows of the world.
type Process struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Dir            string
	Version        string
	BeforeStores   func() // if not nil, readies the process for a command that reads the stores
}

// Env returns where the process looks for stores and for clew's own files.
func (p Process) Env() reader.Env {
	env := reader.Env{Home: p.Getenv("HOME"), OS: runtime.GOOS, Vars: p.Getenv}
	if runtime.GOOS == "windows" {
		env.Home = cmp.Or(p.Getenv("USERPROFILE"), env.Home)
	}
	return env
}

// An invocation is one run of one command.
type invocation struct {
	Process
	app      *app.App
	command  command
	flags    *flagSet
	spellers map[reflect.Type]*flagSet // see flagsOf
}

// Run runs one command line and returns its exit status.
func Run(ctx context.Context, process Process) app.Status {
	c := &invocation{Process: process, spellers: map[reflect.Type]*flagSet{}}
	columns, _ := strconv.Atoi(c.Getenv("COLUMNS"))
	options := app.Options{Env: c.Env(), Dir: c.Dir, Version: c.Version, ReadOnlyTools: mcpserver.ReadOnlyTools()}
	c.app = app.New(options, app.Frontend{
		Speller:          c,
		Out:              c.Stdout,
		Notes:            c.Stderr,
		Width:            cmp.Or(terminalWidth(c.Stdout), max(columns, 0), format.DefaultWidth),
		OutIsTerminal:    isTerminal(c.Stdout),
		NotesAreTerminal: isTerminal(c.Stderr),
		Interrupted:      func() bool { return ctx.Err() != nil && !c.command.neverFails },
	})
	c.app.Printer.Color = c.app.OutIsTerminal && c.Getenv("NO_COLOR") == "" && c.Getenv("TERM") != "dumb"
	err := c.dispatch(ctx)
	if c.command.neverFails {
		err = cmp.Or(err, c.app.Flush())
		if err != nil {
			c.app.Note("clew %s: %s", c.command.name, format.Line(err.Error()))
		}
		return app.Done
	}
	if ctx.Err() != nil {
		return app.Interrupted
	}
	status := c.app.Finish(err)
	if status == app.Failed && app.IsUsage(err) && c.command.name != "" {
		c.app.Note("See `clew help %s`.", c.command.name)
	}
	return status
}

func (c *invocation) dispatch(ctx context.Context) error {
	printer := c.app.Printer
	printer.Format = requestedFormat(c.Args)
	name, args := splitCommand(c.Args)
	if name == "" {
		switch {
		case slices.Contains(args, "--version") || slices.Contains(args, "-V"):
			printer.Print("clew " + c.Version + "\n")
			return nil
		case slices.Contains(args, "--help") || slices.Contains(args, "-h"):
			printGuide(printer)
			return nil
		}
		name = c.defaultCommand(args)
	}
	command, known := commandNamed(name)
	if !known {
		return unknownCommand(name)
	}
	c.command = command
	if err := c.parse(command, args); err != nil {
		return err
	}
	printer.Format = c.flags.common.format
	if c.flags.common.help {
		printHelp(printer, command)
		return nil
	}
	if err := c.flags.takeArguments(); err != nil {
		return err
	}
	if !command.storeless && c.BeforeStores != nil {
		c.BeforeStores()
	}
	return c.flags.action(ctx, c)
}

// parse reads a command's flags. As many as were understood become the app's options.
func (c *invocation) parse(command command, args []string) error {
	c.flags = command.flagSet()
	c.flags.common.Options = c.app.Options
	err := c.flags.parse(args)
	c.app.Options = c.flags.common.Options
	return err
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
	return app.Usagef("Unknown command %q.%s `clew --help` lists the commands.", name, app.DidYouMean(name, names))
}

// isTerminal reports whether one of the process's streams is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalWidth returns 0 for what is not a terminal.
func terminalWidth(stream io.Writer) int {
	if file, ok := stream.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}
