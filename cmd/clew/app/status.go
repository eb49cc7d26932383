package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"clew/reader/catalog"
)

// A Status is how a request ended. It is the command line's exit status.
type Status int

// The statuses.
const (
	Done         Status = 0
	NothingFound Status = 1
	Failed       Status = 2
	NoSuch       Status = 4 // a session, subagent or entry does not exist, or its name is ambiguous
	Interrupted  Status = 130
)

// errNothing ends a search or listing that found nothing, once it has said so.
var errNothing = errors.New("nothing found")

// nothing notes why nothing was found, and returns errNothing.
func (a *App) nothing(layout string, args ...any) error {
	a.Note(layout, args...)
	return errNothing
}

// Finish ends the output after a request, and reports its error there and in the notes.
func (a *App) Finish(err error) Status {
	status, code := classify(err)
	if code != "" {
		a.Printer.Failure(code, sentence(err))
	}
	flushErr := a.Flush()
	switch {
	case isClosedPipe(flushErr) || isClosedPipe(err):
		return Done
	case flushErr != nil:
		a.Note("Error: %s", sentence(fmt.Errorf("cannot write the output: %w", flushErr)))
		return Failed
	case code != "":
		a.Note("Error: %s", sentence(err))
	case status == NothingFound && a.warnings.leftUnread():
		a.Note("Error: Nothing was found, but not everything could be read; see the warnings above.")
		return Failed
	}
	return status
}

// classify returns an error's status and, if it is a failure, its code in JSON.
func classify(err error) (status Status, code string) {
	lookup, isLookup := errors.AsType[*catalog.LookupError](err)
	switch {
	case err == nil || isClosedPipe(err):
		return Done, ""
	case errors.Is(err, errNothing):
		return NothingFound, ""
	case errors.Is(err, context.Canceled):
		return Interrupted, ""
	case isLookup && lookup.Ambiguous:
		return NoSuch, "ambiguous"
	case isLookup:
		return NoSuch, "not_found"
	case IsUsage(err):
		return Failed, "usage"
	}
	return Failed, "error"
}

// sentence words an error for the user. Errors of lookup and usage are written as sentences; the
// others follow Go's convention, and get their capital and full stop here.
func sentence(err error) string {
	text := err.Error()
	if _, code := classify(err); code != "error" {
		return text
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(text, failed.Op+" ") {
		text = "cannot " + text
	}
	word, _, _ := strings.Cut(text, " ")
	if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

func isClosedPipe(err error) bool {
	const windowsNoData = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsNoData)
}
