package main

import (
	"slices"

	"clew/thread"
)

// mostWarningsShown keeps a store full of unreadable files from burying the answer.
const mostWarningsShown = 20

// warn collects a warning, once, for standard error and for JSON output.
func (a *app) warn(w thread.Warning) { a.collect(w, true) }

// warnAside is warn for standard error alone, where the output must not depend on the warning.
func (a *app) warnAside(w thread.Warning) { a.collect(w, false) }

func (a *app) collect(w thread.Warning, inJSON bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	already, seen := a.warned[w]
	if a.warned[w] = already || inJSON; !seen {
		a.warnings = append(a.warnings, w)
	}
}

// leftUnread reports whether any warning tells of something that could not be read.
func (a *app) leftUnread() bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.ContainsFunc(a.warnings[a.unrelated:], thread.Warning.Unread)
}

// narrowedToOne says that the command is about the one session that it has just found, so that what
// could not be read on the way there casts no doubt on its answer.
func (a *app) narrowedToOne() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.unrelated = len(a.warnings)
}

func (a *app) warnAll(warnings []thread.Warning) {
	for _, w := range warnings {
		a.warn(w)
	}
}

// sortedWarnings returns those so far, in an order that does not depend on which worker was first.
func (a *app) sortedWarnings() []thread.Warning {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	sorted := slices.SortedFunc(slices.Values(a.warnings), thread.WarningOrder)
	return slices.DeleteFunc(sorted, func(w thread.Warning) bool { return !a.warned[w] })
}
