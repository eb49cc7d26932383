//go:build !purego

package jsonl

const hasVectors = true

// findMarksVector takes a whole number of blocks.
//
//go:noescape
func findMarksVector(text *byte, length int, base uint32, state *markState, out *uint32) int
