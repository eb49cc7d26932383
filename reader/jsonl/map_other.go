//go:build !linux

package jsonl

// Files are mapped only on Linux, where that was measured to be faster than reading them.

func (*File) mapWhole() []byte   { return nil }
func unmap([]byte)               {}
func dropPages([]byte, int, int) {}
