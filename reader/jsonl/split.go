package jsonl

import (
	"bytes"
	"slices"
	"sync"
)

// stretch is how much text has its marks found at once: little enough that they stay in the
// first-level cache, and that starting again after a damaged line is cheap.
const stretch = 16 << 10

// A splitter turns lines into records.
type splitter struct {
	options Options
	visit   func(*Record) bool
	report  Report
	record  Record
	marks   []uint32
	signs   signList
	// nextMatch is the offset in the current text at which the prefilter next accepts.
	nextMatch int
	skipper   skipper
	holes     []hole // in the current text, if that is a shortened line
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

func newSplitter(options Options, visit func(*Record) bool) *splitter {
	s := splitters.Get().(*splitter)
	*s = splitter{options: options, visit: visit, marks: s.marks, signs: s.signs, skipper: s.skipper}
	return s
}

func (s *splitter) release() {
	*s = splitter{marks: s.marks, signs: s.signs, skipper: s.skipper}
	splitters.Put(s)
}

// split visits the records of whole lines that lie at offset in their file. It returns false if
// the visitor did.
func (s *splitter) split(text []byte, offset int64) bool {
	s.nextMatch = -1
	for start := 0; start < len(text); {
		var more bool
		start, more = s.splitSound(text, start, offset)
		if !more {
			return false
		}
		if start < len(text) {
			end := len(text)
			if i := bytes.IndexByte(text[start:], '\n'); i >= 0 {
				end = start + i + 1
			}
			if !s.salvage(text, start, end, offset) {
				return false
			}
			start = end
		}
	}
	return true
}

// splitSound visits lines from start on for as long as each is one balanced object and a newline,
// and returns the start of the first that is not.
func (s *splitter) splitSound(text []byte, start int, offset int64) (stop int, more bool) {
	var state markState
	marks, marked := s.marks[:0], start
	withSigns := hasSigns && !s.options.Tuning.Portable
	s.signs.reset()
	first, next, depth := 0, 0, 0 // the line's first mark, and the first not yet counted in depth
	for size := 1 << 10; start < len(text) && text[start] == '{'; {
		if withSigns {
			next = s.signs.nextStop(next)
		} else {
			next, depth = closeOrControl(text, marks, next, depth)
		}
		if next == len(marks) {
			if marked == len(text) || depth > MaxDepth {
				break
			}
			kept, end := len(marks)-first, min(marked+size, len(text))
			marks = s.appendMarks(marks[:copy(marks, marks[first:])], text, marked, end, &state)
			if withSigns {
				s.signs.refill(first, text, marks)
			}
			next, first = kept, 0
			marked, size = end, min(2*size, stretch)
			continue
		}
		end := int(marks[next]) + 1
		if withSigns && nesting[text[end-1]] > 0 { // the line is too deep for signs
			withSigns, next = false, first
			continue
		}
		if depth != 0 || text[end-1] != '}' || next-first > 2*MaxDepth && tooDeep(text, marks[first:next]) {
			break
		}
		lineEnd := end
		if lineEnd < len(text) && text[lineEnd] == '\r' {
			lineEnd++
		}
		if lineEnd == len(text) || text[lineEnd] != '\n' {
			break
		}
		s.report.Lines++
		var signs []byte
		if withSigns {
			signs = s.signs.signs[first : next+1]
		}
		if !s.emit(text, marks[first:next+1], signs, start, offset) {
			return start, false
		}
		// The line's end has one or two marks, which may not have been found yet.
		start, next = lineEnd+1, next+1+lineEnd+1-end
		first = next
		if next > len(marks) {
			marks, marked, first, next = marks[:0], start, 0, 0
			s.signs.reset()
		}
	}
	return start, true
}

// closeOrControl counts depth from mark next on, and stops at the mark that brings it to zero or
// is a control character.
func closeOrControl(text []byte, marks []uint32, next, depth int) (int, int) {
	for ; next < len(marks); next++ {
		c := text[marks[next]]
		if c < ' ' {
			break
		}
		depth += int(nesting[c])
		if depth == 0 {
			break
		}
	}
	return next, depth
}

func tooDeep(text []byte, marks []uint32) bool {
	depth := 0
	for _, at := range marks {
		depth += int(nesting[text[at]])
		if depth > MaxDepth {
			return true
		}
	}
	return false
}

func (s *splitter) appendMarks(marks []uint32, text []byte, from, to int, state *markState) []uint32 {
	held := len(marks)
	marks = slices.Grow(marks, to-from+blockSize)
	s.marks = marks
	find := findMarks
	if s.options.Tuning.Portable {
		find = findMarksPlain
	}
	return marks[:held+find(text[from:to], uint32(from), state, marks[held:cap(marks)])]
}

// emit visits the record with the given marks, on the line that begins at lineStart.
func (s *splitter) emit(text []byte, marks []uint32, signs []byte, lineStart int, offset int64) bool {
	start, end := int(marks[0]), int(marks[len(marks)-1])+1
	r := &s.record
	r.text, r.marks, r.signs, r.holes = text, marks, signs, s.holes
	length := int64(end - start)
	if s.holes != nil {
		length += removedBefore(s.holes, end)
	}
	r.Span = Span{Offset: offset + int64(start), Length: int32(length), Line: int32(s.report.Lines)}
	if filter := s.options.Filter; filter != nil {
		if s.nextMatch < lineStart {
			s.nextMatch = len(text)
			if i := filter.Index(text[lineStart:]); i >= 0 {
				s.nextMatch = lineStart + i
			}
		}
		r.CannotMatch = s.nextMatch == len(text) ||
			s.nextMatch >= end && bytes.IndexByte(text[end:s.nextMatch], '\n') >= 0
	}
	s.report.Records++
	return s.visit(r)
}
