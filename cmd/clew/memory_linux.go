package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// hugeHeap is about what a scan allocates before its first collection.
const hugeHeap = 20 << 20

// useHugePages spares a short command thousands of page faults, which are a tenth of its time in a
// virtual machine. The runtime takes no such advice, so a block is advised, untouched, and handed
// back for the heap to grow into.
func useHugePages() {
	_ = unix.Madvise(make([]byte, hugeHeap), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
