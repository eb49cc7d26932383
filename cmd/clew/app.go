package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/term"

	"clew/cmd/clew/settings"
	"clew/format"
	"clew/reader"
	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/thread"
)

// An app is one run of one command.
type app struct {
	process
	env     reader.Env
	command command
	flags   *flagSet
	catalog *catalog.Catalog // nil for a storeless command
	out     *format.Printer

	archive  *archive.Archive // nil without a home
	settings settings.Settings
	marks    settings.Marks
	sources  []string        // the names of all, whether the catalog reads them or not
	agents   []reader.Source // likewise, the sources themselves

	buffer *bufio.Writer
	// interrupted silences notes and warnings, which would then tell of work that was cut short.
	interrupted func() bool

	mutex     sync.Mutex
	warnings  []thread.Warning
	warned    map[thread.Warning]bool // whether JSON output has it too
	unrelated int                     // how many of the warnings came before narrowedToOne
	reported  int                     // how many of the warnings standard error has had
}

func newApp(proc process) *app {
	a := &app{process: proc, buffer: bufio.NewWriterSize(proc.stdout, 32<<10), warned: map[thread.Warning]bool{}}
	a.interrupted = func() bool { return false }
	a.env = reader.Env{Home: proc.getenv("HOME"), OS: runtime.GOOS, Vars: proc.getenv}
	if runtime.GOOS == "windows" {
		a.env.Home = cmp.Or(proc.getenv("USERPROFILE"), a.env.Home)
	}
	columns, _ := strconv.Atoi(proc.getenv("COLUMNS"))
	a.out = &format.Printer{
		Out: a.buffer, Format: format.Text, Home: a.env.Home, Warnings: a.sortedWarnings,
		Width: cmp.Or(terminalWidth(proc.stdout), max(columns, 0), format.DefaultWidth),
		Color: isTerminal(proc.stdout) && proc.getenv("NO_COLOR") == "" && proc.getenv("TERM") != "dumb",
	}
	return a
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

// flush writes out what has been printed, and then the new warnings.
func (a *app) flush() error {
	err := a.buffer.Flush()
	if a.interrupted() {
		return err
	}
	a.mutex.Lock()
	fresh := slices.SortedFunc(slices.Values(a.warnings[a.reported:]), thread.WarningOrder)
	a.reported = len(a.warnings)
	a.mutex.Unlock()
	for i, w := range fresh {
		if i == mostWarningsShown {
			fmt.Fprintf(a.stderr, "Warning: and %d more; --format json lists them all.\n", len(fresh)-i)
			break
		}
		if w.Path != "" {
			w.Message = w.Path + ": " + w.Message
		}
		fmt.Fprintf(a.stderr, "Warning: %s\n", format.Line(w.Message))
	}
	return err
}

// note writes a line to standard error, after all that has been printed.
func (a *app) note(layout string, args ...any) {
	_ = a.flush() // the last flush reports a failure
	if !a.interrupted() {
		fmt.Fprintln(a.stderr, format.Framed(fmt.Sprintf(layout, args...)))
	}
}

// progress returns a bar on standard error, or nil if that is not a terminal.
func (a *app) progress(label string) *format.Progress {
	if !isTerminal(a.stderr) {
		return nil
	}
	return format.NewProgress(a.stderr, label)
}
