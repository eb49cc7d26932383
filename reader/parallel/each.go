package parallel

import (
	"sync"
	"sync/atomic"
)

// Each calls work for each number below n, on all cores, and waits for them. A panic in
// work is raised again where the caller can recover it.
func Each(n int, work func(i int)) {
	var taken atomic.Int64
	var fault atomic.Pointer[any]
	run := func() {
		defer func() {
			if raised := recover(); raised != nil {
				fault.Store(&raised)
			}
		}()
		for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(Workers(), n) - 1 {
		others.Go(run)
	}
	run()
	others.Wait()
	if raised := fault.Load(); raised != nil {
		panic(*raised)
	}
}
