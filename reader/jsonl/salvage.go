package jsonl

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// blank is what may stand between records without being damage.
const blank = " \t\r\n"

// salvage visits the whole records of a line that is not simply one object. Runs of NUL part it
// into pieces. A piece may begin with whole records, and after a cut one may end with more.
func (s *splitter) salvage(text []byte, start, end int, offset int64) bool {
	s.report.Lines++
	line := text[start:end]
	var found [][2]int
	var cut, overLimit bool
	for at := 0; at < len(line); {
		piece, _, _ := bytes.Cut(line[at:], []byte{0})
		records, leftover := recordsIn(piece)
		for _, r := range records {
			found = append(found, [2]int{start + at + r[0], start + at + r[1]})
		}
		cut, overLimit = cut || leftover == cutRecord, overLimit || leftover == deepRecord
		at = len(line) - len(bytes.TrimLeft(line[at+len(piece):], "\x00"))
	}
	hasNUL := bytes.IndexByte(line, 0) >= 0
	switch {
	case overLimit:
		s.report.OverLimit++
	case cut && !hasNUL && line[len(line)-1] != '\n' &&
		(len(found) == 0 || len(bytes.Trim(text[found[len(found)-1][1]:end], blank)) > 0):
		s.report.CutTail = true
	case cut || hasNUL:
		s.report.Damaged++
		if s.report.Damaged == 1 {
			s.report.FirstDamaged = s.report.Lines
		}
	}
	for _, r := range found {
		var state markState
		marks := s.marks[:0]
		for at := r[0]; at < r[1]; at += stretch {
			marks = s.appendMarks(marks, text, at, min(at+stretch, r[1]), &state)
		}
		if !s.emit(text, marks, nil, start, offset) {
			return false
		}
	}
	return true
}

// leftover says what a piece holds besides whole records.
type leftover uint8

const (
	nothingLeft leftover = iota
	cutRecord
	deepRecord
)

// recordsIn returns the bounds of the whole records in a piece of a line, in time linear in its length.
func recordsIn(piece []byte) (records [][2]int, left leftover) {
	start, end := 0, len(bytes.TrimRight(piece, blank))
	for {
		rest := bytes.TrimLeft(piece[start:max(start, end)], blank)
		rest = bytes.TrimLeft(bytes.TrimPrefix(rest, byteOrderMark), blank)
		if len(rest) == 0 {
			return records, nothingLeft
		}
		start = end - len(rest)
		length, deep := objectAtStart(rest)
		if deep {
			return records, deepRecord
		}
		if length == 0 || !gjson.ValidBytes(rest[:length]) {
			break
		}
		records, start = append(records, [2]int{start, start + length}), start+length
	}
	var trailing [][2]int
	for {
		length := objectAtEnd(piece[start:end])
		object := piece[end-length : end]
		if length == 0 || !gjson.ValidBytes(object) || !standsAlone(piece[start:end-length], object) {
			break
		}
		trailing = append(trailing, [2]int{end - length, end})
		end = len(bytes.TrimRight(piece[:end-length], blank))
	}
	slices.Reverse(trailing)
	return append(records, trailing...), cutRecord
}

// standsAlone reports whether an object that follows the start of a cut record is a record of its
// own, and not a value at whose end the cut fell.
func standsAlone(before, object []byte) bool {
	trimmed := bytes.TrimRight(before, blank)
	if len(trimmed) == 0 {
		return false
	}
	inString := false
	for at := 0; at < len(before); at++ {
		switch before[at] {
		case '\\':
			at++
		case '"':
			inString = !inString
		}
	}
	if !bytes.ContainsRune(object, '"') {
		return false // "{}" in the text of a cut string
	}
	if inString || !bytes.ContainsAny(trimmed[len(trimmed)-1:], ":,[") {
		return true
	}
	// A value could stand here. Records of one file begin alike, and the values in them do not,
	// except for the "type" that every kind of object may begin with.
	key := firstKey(object)
	return key == firstKey(before) && (key != "type" || hasEnvelope(object)) ||
		hasEnvelope(object) && !wrapsRecords(trimmed)
}

func firstKey(object []byte) (key string) {
	gjson.Parse(Borrow(object)).ForEach(func(name, _ gjson.Result) bool {
		key = name.Str
		return false
	})
	return key
}

// hasEnvelope reports whether an object has the type and the time that mark a record in most formats.
func hasEnvelope(object []byte) bool {
	parsed := gjson.Parse(Borrow(object))
	return parsed.Get("type").Exists() && parsed.Get("timestamp").Exists()
}

// wrapsRecords reports whether text ends where formats embed a copy of another record.
func wrapsRecords(text []byte) bool {
	return bytes.HasSuffix(text, []byte(`"message":`)) || text[len(text)-1] != ':' && !bytes.HasSuffix(text, []byte(`",`))
}

// objectAtStart returns the length of the balanced object that text begins with, or 0.
func objectAtStart(text []byte) (length int, tooDeep bool) {
	if text[0] != '{' {
		return 0, false
	}
	return balancedAtStart(text)
}

// balancedAtStart is objectAtStart for text that starts with either kind of bracket.
func balancedAtStart(text []byte) (length int, tooDeep bool) {
	depth, inString := 0, false
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == '"':
			inString = !inString
		case !inString:
			depth += int(nesting[c])
			if depth == 0 {
				return at + 1, false
			} else if depth > MaxDepth {
				return 0, true
			}
		}
	}
	return 0, false
}

// objectAtEnd returns the length of the balanced object that text ends with, or 0.
func objectAtEnd(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return 0
	}
	depth, inString := 0, false
	for at := len(text) - 1; at >= 0 && depth <= MaxDepth; at-- {
		switch c := text[at]; {
		case c == '"':
			if backslashes := at - len(bytes.TrimRight(text[:at], `\`)); backslashes%2 == 0 {
				inString = !inString
			}
		case !inString:
			depth -= int(nesting[c])
			if depth == 0 {
				if c != '{' {
					return 0
				}
				return len(text) - at
			}
		}
	}
	return 0
}
