//go:build !purego

package jsonl

var hasSigns = hasVectors

// gatherSigns writes the sign of each mark, and a zero after the last.
//
//go:noescape
func gatherSigns(text *byte, marks []uint32, signs *byte)

// closeOrControlVector is closeOrControlPlain on signs.
//
//go:noescape
func closeOrControlVector(signs *byte, next, depth int) (stop, depthThere int)

// findKeys looks at the members of the object whose marks are given from after its brace. It sets colons as
// Members has them. It is not sure of a huge object, or if a key is long, escaped or followed by space.
// It reads keyWindow bytes before each colon.
//
//go:noescape
func findKeys(text *byte, marks *uint32, signs *byte, keys *keyTable, colons *[mostKeys]uint32) (sure bool)

// indexQuoteOrBackslashVector reads whole blocks, and returns at least length if it finds neither.
//
//go:noescape
func indexQuoteOrBackslashVector(text *byte, length int) int
