//go:build !(amd64 || arm64) || purego

package prefilter

const hasVectors = false

func findVector(*byte, int, *probe, bool) int { panic("no vector instructions") }
