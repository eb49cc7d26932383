//go:build !unix

package main

import (
	"math"
	"os"
)

// peakMB is not known here, so no memory target counts as met.
func peakMB(*os.ProcessState) float64 { return math.MaxInt32 }
