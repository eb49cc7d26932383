// Package parallel runs work on all cores, and says how many workers a scan should have.
package parallel

import (
	"runtime"
	"sync/atomic"
)

// Workers returns the number of workers that keeps the machine busy.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Limit brings Workers down to most, if it is more.
func Limit(most int) {
	if most < Workers() {
		runtime.GOMAXPROCS(max(most, 1))
	}
}

var occupied atomic.Int32

// Occupy says that the caller keeps a core busy with one task after another, until it calls done.
func Occupy() (done func()) {
	occupied.Add(1)
	return func() { occupied.Add(-1) }
}

// WorkersFor returns Workers, or fewer for a scan of few bytes while other cores are occupied: its helpers
// would only take turns with them, and hold memory meanwhile. A long scan may outlast the other tasks.
func WorkersFor(bytes int64) int {
	const long = 32 << 20
	if bytes >= long {
		return Workers()
	}
	others := max(int(occupied.Load())-1, 0)
	return max(Workers()-others, 1)
}
