// Package parallel runs work on all cores, and says how many workers a scan should have.
package parallel

import "runtime"

// Workers returns the number of workers that keeps the machine busy.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Limit brings Workers down to most, if it is more.
func Limit(most int) {
	if most < Workers() {
		runtime.GOMAXPROCS(max(most, 1))
	}
}
