//go:build !(amd64 || arm64) || purego

package prefilter

const hasVectors = false

func findVector(*byte, int, *probe) int { panic("no vector instructions") }
