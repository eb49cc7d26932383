//go:build !purego

package prefilter

const hasVectors = true

// findVector tries a whole number of blocks of places, and returns the first that p finds, or length.
// It finds escapes whether they are needed or not.
//
//go:noescape
func findVector(text *byte, length int, p *probe, needsEscapes bool) int
