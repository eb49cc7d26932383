package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// garbageAllowance is how much garbage may gather between collections. Most commands end
	// before the first.
	garbageAllowance = 26 << 20
	// roomyHeap is the size that the allowance shrinks to stay within.
	roomyHeap = 30 << 20
	// busyHeap takes its place once a command has needed busyCollections, as one that reads every thread does.
	busyHeap, busyCollections = 40 << 20, 8
	// leastHeapGoal is the runtime's own floor, at a percentage of 100.
	leastHeapGoal = 4 << 20
	// leastGCPercent keeps collection cheap when much is live. Text, as of a huge line, costs it nothing.
	leastGCPercent = 25
)

// paceCollector makes the heap's goal what is live plus a fixed allowance. The default, a
// multiple of what is live, collects a small heap too often and lets a large one double.
func paceCollector() {
	pace(leastHeapGoal, 0, 0)
}

// A sentinel's finalizer tells that a collection has ended. With pages of its own, it is swept before the heap
// grows. A small object, or a cleanup, waits for the end of sweeping, and meanwhile the old goal applies.
type sentinel [40 << 10]byte

// pace sets the goal from the bytes that are live, and those of them that may hold pointers, and
// the number of collections so far.
func pace(live, scanned, collections uint64) {
	heap := uint64(roomyHeap)
	if collections >= busyCollections {
		heap = busyHeap
	}
	allowance := min(garbageAllowance, heap-min(live, heap))
	least := min(live*leastGCPercent/100, max(scanned*leastGCPercent/100, garbageAllowance))
	debug.SetGCPercent(max(int(100*max(allowance, least)/max(live, leastHeapGoal)), 1))
	runtime.SetFinalizer(new(sentinel), func(*sentinel) {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}}
		metrics.Read(samples)
		pace(samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64())
	})
}
