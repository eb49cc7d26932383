package jsonl

import (
	"bytes"
	"context"
	"errors"
	"slices"
)

// maxShortened is the most that is kept of a line before shortening it is given up as useless.
const maxShortened = 8 << 20

// errFullBuffer says that the next line is longer than one read, and may be shortened.
var errFullBuffer = errors.New("line fills the buffer")

// A hole is a place in a shortened line where bytes were left out.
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

// A skipper copies a long line as it streams past, but for the insides of the values that
// Options.SkipValues names. So a line that is mostly such values is read once and never held.
type skipper struct {
	keys  []string
	kept  []byte
	holes []hole

	state    markState
	depth    int
	afterKey bool // the latest mark is the colon of one of the keys
	inside   int  // the depth of the array or object that is being left out, or 0
}

// shortenLine visits the line that fills the reader's buffer, and moves past it. If that is not one
// sound record that shortening makes short, it leaves the line to be read whole.
func (s *splitter) shortenLine(ctx context.Context, r *lineReader) (more bool) {
	k := &s.skipper
	*k = skipper{keys: s.options.SkipValues, kept: k.kept[:0], holes: k.holes[:0]}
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
	k.kept = append(k.kept, '\n')
	s.holes = k.holes
	more = s.split(k.kept, start)
	s.holes = nil
	return more
}

// streamRecord feeds the skipper the object that the reader's next line begins with, and returns
// the offset of its end.
func (s *splitter) streamRecord(ctx context.Context, r *lineReader) (offset int64, whole bool) {
	k, text := &s.skipper, r.held
	offset = r.next
	if text[0] != '{' {
		return offset, false
	}
	for len(text) > 0 && len(k.kept) <= maxShortened && offset-r.next < MaxLine-stretch {
		next := text[:min(len(text), stretch)]
		before := k.state
		taken, sound := k.take(next, s.appendMarks(s.marks[:0], next, 0, len(next), &k.state), before)
		offset += int64(taken)
		if !sound || k.depth == 0 {
			return offset, sound
		}
		text = text[taken:]
		if len(text) == 0 && ctx.Err() == nil {
			// An error comes again when the line is read whole.
			n, _, _ := r.readAt(r.buffer[:(r.maxRead+1)/2], offset)
			text = r.buffer[:n]
		}
	}
	return offset, false
}

// take consumes a stretch of the line, up to the record's end if that is in it.
func (k *skipper) take(text []byte, marks []uint32, before markState) (taken int, sound bool) {
	midString := markState{inString: ^uint64(0)}
	if k.afterKey && len(marks) == 0 && before == midString && k.state == midString && bytes.IndexByte(text, '"') < 0 {
		k.drop(len(text))
		return len(text), true
	}
	for _, mark := range marks {
		at, c := int(mark), text[mark]
		k.depth += int(nesting[c])
		switch {
		case c < ' ' || k.depth > MaxDepth || k.depth == 0 && c != '}':
			return taken, false
		case k.inside > 0 && k.depth >= k.inside:
			continue
		case k.inside > 0:
			k.drop(at - taken)
			taken, k.inside = at, 0
		case k.afterKey && nesting[c] > 0:
			k.inside = k.depth
		}
		k.kept, taken = append(k.kept, text[taken:at+1]...), at+1
		k.afterKey = c == ':' && k.endsWithKey()
		if k.depth == 0 {
			return taken, true
		}
	}
	if k.inside > 0 {
		k.drop(len(text) - taken)
	} else {
		k.kept = append(k.kept, text[taken:]...)
	}
	return len(text), true
}

// endsWithKey reports whether the colon that was kept last follows one of the keys.
func (k *skipper) endsWithKey() bool {
	const reach = 128 // more than any key, so that a line of colons costs no more than another
	tail := k.kept[max(len(k.kept)-reach, 0):]
	key, _ := keyBefore(tail, len(tail)-1)
	return slices.Contains(k.keys, Borrow(key))
}

func (k *skipper) drop(n int) {
	if last := len(k.holes) - 1; last < 0 || k.holes[last].at < len(k.kept) {
		k.holes = append(k.holes, hole{len(k.kept), removedBefore(k.holes, len(k.kept))})
	}
	k.holes[len(k.holes)-1].removed += int64(n)
}
