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
	// leastGCPercent keeps collection cheap when much is live, as with a huge line.
	leastGCPercent = 25
)

// paceCollector makes the heap's goal what is live plus a fixed allowance. The default, a
// multiple of what is live, collects a small heap too often and lets a large one double.
func paceCollector() {
	pace(leastHeapGoal)
}

func pace(live uint64) {
	allowance := min(garbageAllowance, roomyHeap-min(live, roomyHeap))
	debug.SetGCPercent(max(int(100*allowance/max(live, leastHeapGoal)), leastGCPercent))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}
