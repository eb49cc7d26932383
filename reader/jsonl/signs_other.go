//go:build !amd64 || purego

package jsonl

const hasSigns = false

func gatherSigns(*byte, []uint32, *byte) {}

func closeOrControlVector(*byte, int, int) (stop, depthThere int) { return 0, 0 }

func findKeys(*byte, *uint32, *byte, *keyTable, *[mostKeys]uint32) (sure bool) {
	return false
}

func indexQuoteOrBackslashVector(*byte, int) int { return 0 }
