//go:build !linux

package jsonl

// Mapping has been measured only on Linux, and on Windows it would keep a client from cutting its file short.
const canMap = false

func (*File) mapIfCached(_, _, _ int64) (text []byte, unmap func()) { return nil, nil }
