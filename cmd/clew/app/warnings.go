package app

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"clew/format"
	"clew/thread"
)

// mostWarningsShown keeps a store full of unreadable files from burying the answer.
const mostWarningsShown = 20

// A warningLog collects each warning once. It is safe for concurrent use.
type warningLog struct {
	mutex     sync.Mutex
	all       []thread.Warning
	inJSON    map[thread.Warning]bool // has a key for each of all
	unrelated int                     // how many came before narrowToOne
	reported  int                     // how many the notes have had
}

// warn collects a warning for the notes and for JSON output.
func (a *App) warn(w thread.Warning) { a.warnings.add(w, true) }

// warnAside is warn for the notes alone, where the output must not depend on the warning.
func (a *App) warnAside(w thread.Warning) { a.warnings.add(w, false) }

func (a *App) warnAll(warnings []thread.Warning) {
	for _, w := range warnings {
		a.warn(w)
	}
}

func (l *warningLog) add(w thread.Warning, inJSON bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.inJSON == nil {
		l.inJSON = map[thread.Warning]bool{}
	}
	already, seen := l.inJSON[w]
	l.inJSON[w] = already || inJSON
	if !seen {
		l.all = append(l.all, w)
	}
}

// leftUnread reports whether any warning tells of something that could not be read.
func (l *warningLog) leftUnread() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.ContainsFunc(l.all[l.unrelated:], thread.Warning.Unread)
}

// narrowToOne says that the request is about the one session that it has just found, so that what
// could not be read on the way there casts no doubt on its answer.
func (l *warningLog) narrowToOne() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.unrelated = len(l.all)
}

// drop forgets the warnings that are beside the point, unless they have been reported.
func (l *warningLog) drop(beside func(thread.Warning) bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for i := len(l.all) - 1; i >= l.reported; i-- {
		if w := l.all[i]; beside(w) {
			delete(l.inJSON, w)
			l.all = slices.Delete(l.all, i, i+1)
			if i < l.unrelated {
				l.unrelated--
			}
		}
	}
}

// forJSON returns those so far, in an order that does not depend on which worker was first.
func (l *warningLog) forJSON() []thread.Warning {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	sorted := slices.SortedFunc(slices.Values(l.all), thread.WarningOrder)
	return slices.DeleteFunc(sorted, func(w thread.Warning) bool { return !l.inJSON[w] })
}

// report writes those that have come since it last did.
func (l *warningLog) report(notes io.Writer) {
	l.mutex.Lock()
	fresh := slices.SortedFunc(slices.Values(l.all[l.reported:]), thread.WarningOrder)
	l.reported = len(l.all)
	l.mutex.Unlock()
	for i, w := range fresh {
		if i == mostWarningsShown {
			fmt.Fprintf(notes, "Warning: and %d more; --format json lists them all.\n", len(fresh)-i)
			break
		}
		if w.Path != "" {
			w.Message = w.Path + ": " + w.Message
		}
		fmt.Fprintf(notes, "Warning: %s\n", format.Line(w.Message))
	}
}
