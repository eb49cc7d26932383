package prefilter

// blockSize is the number of places that the vector kernels try at a time.
const blockSize = 64

// A probe finds the places where three masked bytes stand at fixed distances, and those where "\u"
// does. The assembly knows its layout.
type probe struct {
	offsets       [3]int // rising from 0
	masks, values [3]byte
	rune, lead    int // the first byte lies lead bytes into this rune of the needle
}

// findPlain returns the first such place in [from, to), or else to. It may read raw beyond to.
// It is the portable version, and the reference for the others.
func (p *probe) findPlain(raw []byte, from, to int) int {
	for at := from; at < to; at++ {
		c := raw[at]
		if c == '\\' && at+1 < len(raw) && raw[at+1] == 'u' {
			return at
		}
		if c|p.masks[0] == p.values[0] && at+p.offsets[2] < len(raw) &&
			raw[at+p.offsets[1]]|p.masks[1] == p.values[1] && raw[at+p.offsets[2]]|p.masks[2] == p.values[2] {
			return at
		}
	}
	return to
}

// find is findPlain at the processor's speed. Unless it needs escapes it may pass over them, which is quicker.
func (p *probe) find(raw []byte, from, to int, needsEscapes bool) int {
	readable := len(raw) - from - max(p.offsets[2], 1)
	if whole := min(to-from+blockSize-1, readable) &^ (blockSize - 1); hasVectors && whole > 0 {
		found := findVector(&raw[from], whole, p, needsEscapes)
		from += found
		if found < whole {
			return min(from, to)
		}
	}
	// What is left is shorter than a block, and as a rule the one that ends with it has nothing.
	if last := len(raw) - max(p.offsets[2], 1) - blockSize; hasVectors && 0 <= last && last <= from && from < to {
		if findVector(&raw[last], blockSize, p, needsEscapes) == blockSize {
			from = max(from, last+blockSize)
		}
	}
	return p.findPlain(raw, from, to)
}
