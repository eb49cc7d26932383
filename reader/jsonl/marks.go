package jsonl

// The marks of a text are the positions of its brackets and colons outside strings, and of its
// control characters wherever they stand. They are all that is needed to find a record's end and
// to walk its fields.

// blockSize is the number of bytes that the vector versions of findMarks take at a time.
const blockSize = 64

// markState carries what one stretch of text leaves open to the next. The assembly knows its layout.
type markState struct {
	inString uint64 // all ones or zero
	escaped  uint64 // 1 if the next byte follows an odd run of backslashes
}

// findMarksPlain writes base plus the position of each mark of text to out, and returns their
// number. It is the portable version, and the reference for the others.
func findMarksPlain(text []byte, base uint32, state *markState, out []uint32) int {
	n := 0
	inString, escaped := state.inString != 0, state.escaped != 0
	for i, c := range text {
		if c == '"' && !escaped {
			inString = !inString
		}
		escaped = c == '\\' && !escaped
		if c < ' ' || !inString && (c == ':' || c|0x20 == '{' || c|0x20 == '}') {
			out[n] = base + uint32(i)
			n++
		}
	}
	*state = markState{}
	if inString {
		state.inString = ^uint64(0)
	}
	if escaped {
		state.escaped = 1
	}
	return n
}

// findMarks is findMarksPlain at the processor's speed. out has room for len(text)+blockSize marks.
func findMarks(text []byte, base uint32, state *markState, out []uint32) int {
	whole, n := len(text)&^(blockSize-1), 0
	if !hasVectors {
		whole = 0
	}
	if whole > 0 {
		_ = out[whole+blockSize-1]
		n = findMarksVector(&text[0], whole, base, state, &out[0])
	}
	return n + findMarksPlain(text[whole:], base+uint32(whole), state, out[n:])
}
