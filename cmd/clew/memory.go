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
	// leastHeapGoal is the runtime's own floor, at a percentage of 100.
	leastHeapGoal = 4 << 20
	// leastGCPercent keeps collection cheap when much is live. Text, as of a huge line, costs it nothing.
	leastGCPercent = 25
)

// paceCollector makes the heap's goal what is live plus a fixed allowance. The default, a
// multiple of what is live, collects a small heap too often and lets a large one double.
func paceCollector() {
	pace(leastHeapGoal, 0)
}

// A sentinel's finalizer tells that a collection has ended. With pages of its own, it is swept before the heap
// grows. A small object, or a cleanup, waits for the end of sweeping, and meanwhile the old goal applies.
type sentinel [40 << 10]byte

// pace sets the goal from the bytes that are live, and those of them that may hold pointers.
func pace(live, scanned uint64) {
	allowance := min(garbageAllowance, roomyHeap-min(live, roomyHeap))
	least := min(live*leastGCPercent/100, max(scanned*leastGCPercent/100, garbageAllowance))
	debug.SetGCPercent(max(int(100*max(allowance, least)/max(live, leastHeapGoal)), 1))
	runtime.SetFinalizer(new(sentinel), func(*sentinel) {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(samples)
		pace(samples[0].Value.Uint64(), samples[1].Value.Uint64())
	})
}
