package jsonl

import (
	"bytes"
	"context"
	"errors"
	"slices"
)

// maxHollowed is the most that is kept of a line before hollowing it is given up as useless.
const maxHollowed = 8 << 20

// errFullBuffer says that the next line is longer than one read, and may be hollowed.
var errFullBuffer = errors.New("line fills the buffer")

// A hole is a place in a hollowed line where bytes were left out.
type hole struct {
	at      int   // the position of the byte after it
	removed int64 // by it and by the holes before it
}

// removedBefore returns how many bytes were left out before a position.
func removedBefore(holes []hole, at int) int64 {
	i, _ := slices.BinarySearchFunc(holes, at+1, func(h hole, at int) int { return h.at - at })
	if i == 0 {
		return 0
	}
	return holes[i-1].removed
}

// A hollower copies a long line as it streams past, but for the insides of the values that
// Options.Hollow names. So a line that is mostly such values is read once and never held.
type hollower struct {
	keys  []string
	kept  []byte
	holes []hole

	state    markState
	depth    int
	afterKey bool // the latest mark is the colon of one of the keys
	inside   int  // the depth of the array or object that is being left out, or 0
}

// hollowLine visits the line that fills the reader's buffer, and moves past it. If that is not one
// sound record that hollowing makes short, it leaves the line to be read whole.
func (s *splitter) hollowLine(ctx context.Context, r *lineReader) (more bool) {
	h := &s.hollower
	*h = hollower{keys: s.options.Hollow, kept: h.kept[:0], holes: h.holes[:0]}
	start := r.next
	end, whole := s.streamRecord(ctx, r)
	r.held = nil
	var after [2]byte
	n, _, _ := r.readAt(after[:], end)
	lineEnd := bytes.TrimPrefix(after[:n], []byte("\r"))
	if !whole || !bytes.HasPrefix(lineEnd, []byte("\n")) {
		return true
	}
	r.next = end + int64(n-len(lineEnd)) + 1
	h.kept = append(h.kept, '\n')
	s.holes = h.holes
	more = s.split(h.kept, start)
	s.holes = nil
	return more
}

// streamRecord feeds the hollower the object that the reader's next line begins with, and returns
// the offset of its end.
func (s *splitter) streamRecord(ctx context.Context, r *lineReader) (offset int64, whole bool) {
	h, text := &s.hollower, r.held
	if offset = r.next; text[0] != '{' {
		return offset, false
	}
	for len(text) > 0 && len(h.kept) <= maxHollowed && offset-r.next < MaxLine-stretch {
		next := text[:min(len(text), stretch)]
		before := h.state
		taken, sound := h.take(next, s.appendMarks(s.marks[:0], next, 0, len(next), &h.state), before)
		if offset += int64(taken); !sound || h.depth == 0 {
			return offset, sound
		}
		if text = text[taken:]; len(text) == 0 && ctx.Err() == nil {
			// An error comes again when the line is read whole.
			n, _, _ := r.readAt(r.buffer[:(r.maxRead+1)/2], offset)
			text = r.buffer[:n]
		}
	}
	return offset, false
}

// take consumes a stretch of the line, up to the record's end if that is in it.
func (h *hollower) take(text []byte, marks []uint32, before markState) (taken int, sound bool) {
	midString := markState{inString: ^uint64(0)}
	if h.afterKey && len(marks) == 0 && before == midString && h.state == midString && bytes.IndexByte(text, '"') < 0 {
		h.drop(len(text))
		return len(text), true
	}
	for _, mark := range marks {
		at, c := int(mark), text[mark]
		h.depth += int(nesting[c])
		switch {
		case c < ' ' || h.depth > MaxDepth || h.depth == 0 && c != '}':
			return taken, false
		case h.inside > 0 && h.depth >= h.inside:
			continue
		case h.inside > 0:
			h.drop(at - taken)
			taken, h.inside = at, 0
		case h.afterKey && nesting[c] > 0:
			h.inside = h.depth
		}
		h.kept, taken = append(h.kept, text[taken:at+1]...), at+1
		if h.afterKey = c == ':' && h.endsWithKey(); h.depth == 0 {
			return taken, true
		}
	}
	if h.inside > 0 {
		h.drop(len(text) - taken)
	} else {
		h.kept = append(h.kept, text[taken:]...)
	}
	return len(text), true
}

// endsWithKey reports whether the colon that was kept last follows one of the keys.
func (h *hollower) endsWithKey() bool {
	const reach = 128 // more than any key, so that a line of colons costs no more than another
	tail := h.kept[max(len(h.kept)-reach, 0):]
	key, _ := keyBefore(tail, len(tail)-1)
	return slices.Contains(h.keys, borrow(key))
}

func (h *hollower) drop(n int) {
	if last := len(h.holes) - 1; last < 0 || h.holes[last].at < len(h.kept) {
		h.holes = append(h.holes, hole{len(h.kept), removedBefore(h.holes, len(h.kept))})
	}
	h.holes[len(h.holes)-1].removed += int64(n)
}
