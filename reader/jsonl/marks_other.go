//go:build !(amd64 || arm64) || purego

package jsonl

const hasVectors = false

func findMarksVector(*byte, int, uint32, *markState, *uint32) int { panic("no vector instructions") }
