//go:build unix

package main

import (
	"runtime"
	"syscall"
)

// filesForAWorker allows for the earlier files of a thread, and for a database and its companions.
const filesForAWorker = 16

// boundWorkers uses fewer cores where the limit on open files would not cover them all.
func boundWorkers() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return
	}
	if most := max(int(min(limit.Cur, 1<<20)/filesForAWorker), 1); most < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(most)
	}
}
