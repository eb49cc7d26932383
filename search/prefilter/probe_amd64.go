//go:build !purego

package prefilter

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// findVector tries a whole number of blocks of places, and returns the first that p finds, or length.
//
//go:noescape
func findVector(text *byte, length int, p *probe, needsEscapes bool) int
