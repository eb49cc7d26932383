package app

import (
	"fmt"
	"io"

	"clew/format"
)

// A Frontend is where results go, and who reads them.
type Frontend struct {
	Speller
	Out, Notes io.Writer
	Width      int

	OutIsTerminal, NotesAreTerminal bool
	// SetsBudget says that the front end bounds every result itself, and its reader knows that.
	SetsBudget bool
	// Interrupted, if set, silences notes and warnings, which would tell of work that was cut short.
	Interrupted func() bool
}

// A Speller words a request so that the front end's reader can run it.
type Speller interface {
	// Continuation spells a request that prints more of a result, with the same options.
	Continuation(Request) string
	// Suggestion spells a request for something else on the same stores, or "" if the reader cannot run it.
	Suggestion(Request) string
	// Offers reports whether the reader can set an option of the running request, such as "deleted".
	Offers(option string) bool
}

// AnyRef stands in a suggestion for a ref that the reader fills in. It is spelled "N".
const AnyRef = -1

func (a *App) show(result format.Result) { result.Print(a.Printer) }

// Flush writes out what has been printed, and then the new warnings.
func (a *App) Flush() error {
	err := a.buffer.Flush()
	if !a.silenced() {
		a.warnings.report(a.Notes)
	}
	return err
}

// Note writes a line to the notes, after all that has been printed. Like an error, it names an
// option as --name and a command as `clew name ...`, which a front end may reword.
func (a *App) Note(layout string, args ...any) {
	_ = a.Flush() // the last flush reports a failure
	if !a.silenced() {
		fmt.Fprintln(a.Notes, format.Framed(fmt.Sprintf(layout, args...)))
	}
}

func (a *App) silenced() bool { return a.Interrupted != nil && a.Interrupted() }

// progress returns a bar among the notes, or nil if they go to no terminal.
func (a *App) progress(label string) *format.Progress {
	if !a.NotesAreTerminal {
		return nil
	}
	return format.NewProgress(a.Notes, label)
}
