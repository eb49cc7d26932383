// Package parallel runs work on all cores, and says how many workers a scan should have.
package parallel

import (
	"runtime"
	"sync/atomic"
)

var settled atomic.Int64

// Workers returns the number of workers that keeps the machine busy.
func Workers() int {
	if n := settled.Load(); n > 0 {
		return int(n)
	}
	return runtime.GOMAXPROCS(0)
}

// Settle fixes Workers at no more than most, and gives the scheduler one processor beyond it. With none
// to spare, the runtime takes the processor from each worker that is in a read and looks for other
// work, thousands of times in one search; and the collector has to wait for a worker to yield.
func Settle(most int) {
	n := max(min(Workers(), most), 1)
	settled.Store(int64(n))
	runtime.GOMAXPROCS(n + 1)
}
