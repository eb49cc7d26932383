//go:build !purego

package jsonl

// The assembly also uses LZCNT, which every processor with AVX2 has.
var hasSigns = hasVectors

// findSigns writes the signs of marks, given the level before them, and may write signsRead more.
//
//go:noescape
func findSigns(text *byte, marks []uint32, level byte, signs *byte) (levelAfter byte)

// findKeys looks at the members of the object whose marks are given from after its brace. It sets colons as
// Members has them. It is not sure of a huge object, or if a key is long, escaped or followed by space.
// It reads keyWindow bytes before each colon.
//
//go:noescape
func findKeys(text *byte, marks *uint32, signs *byte, keys *keyTable, colons *[mostKeys]uint32) (sure bool)

// indexQuoteOrBackslashVector reads less than a block past the end, and returns at least length if it finds neither.
//
//go:noescape
func indexQuoteOrBackslashVector(text *byte, length int) int
