//go:build !purego

package jsonl

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPCLMULQDQ && cpu.X86.HasPOPCNT

// findMarksVector takes a whole number of blocks, and may write past the marks that it counts.
//
//go:noescape
func findMarksVector(text *byte, length int, base uint32, state *markState, out *uint32) int
