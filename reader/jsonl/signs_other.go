//go:build !amd64 || purego

package jsonl

const hasSigns = false

func findSigns(*byte, []uint32, byte, *byte) (levelAfter byte) { return 0 }

func findKeys(*byte, *uint32, *byte, *keyTable, *[mostKeys]uint32) (sure bool) {
	return false
}

func indexQuoteOrBackslashVector(*byte, int) int { return 0 }
