//go:build unix

package main

import (
	"math"
	"syscall"
)

// filesForAWorker allows for the earlier files of a thread, and for a database and its companions.
const filesForAWorker = 16

// mostWorkers returns how many workers the limit on open files covers.
func mostWorkers() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt
	}
	return int(min(limit.Cur, 1<<20) / filesForAWorker)
}
