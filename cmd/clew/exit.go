package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"clew/reader/catalog"
)

// The exit statuses.
const (
	exitDone        = 0
	exitNothing     = 1
	exitError       = 2
	exitNoSuch      = 4
	exitInterrupted = 130
)

// errNothing ends a search or listing that found nothing, once it has said so.
var errNothing = errors.New("nothing found")

// A usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// classify returns an error's exit status and, if it is a failure, its code in JSON.
func classify(err error) (status int, code string) {
	miss, isMiss := errors.AsType[*catalog.LookupError](err)
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil || isClosedPipe(err):
		return exitDone, ""
	case errors.Is(err, errNothing):
		return exitNothing, ""
	case errors.Is(err, context.Canceled):
		return exitInterrupted, ""
	case isMiss && miss.Ambiguous:
		return exitNoSuch, "ambiguous"
	case isMiss:
		return exitNoSuch, "not_found"
	case isUsage:
		return exitError, "usage"
	}
	return exitError, "error"
}

// sentence words an error for the user. Misses and mistakes of usage are written as sentences; the
// others follow Go's convention, and get their capital and full stop here.
func sentence(err error) string {
	text := err.Error()
	if _, code := classify(err); code != "error" {
		return text
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(text, failed.Op+" ") {
		text = "cannot " + text
	}
	if word, _, _ := strings.Cut(text, " "); word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

func isClosedPipe(err error) bool {
	const windowsNoData = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsNoData)
}
