package history

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"clew/reader"
)

// unbroken narrows a prefilter to the lines that hold a name in one piece. A search must allow for
// wrappers between the words of a phrase, and so accepts most source code for a name such as
// buffer_test.go; nothing ever stands inside a path.
type unbroken struct {
	reader.Prefilter
	names []string // ASCII, in lower case
}

// narrowed returns the filter as it is if a name has a gap.
func narrowed(filter reader.Prefilter, phrases []string) reader.Prefilter {
	u := unbroken{Prefilter: filter}
	for _, name := range phrases {
		if filter == nil || strings.ContainsRune(name, utf8.RuneError) {
			return filter
		}
		u.names = append(u.names, strings.ToLower(name))
	}
	return u
}

func (u unbroken) Index(raw []byte) int {
	for from := 0; from < len(raw); {
		at := u.Prefilter.Index(raw[from:])
		if at < 0 {
			break
		}
		at += from
		start, end := bytes.LastIndexByte(raw[:at], '\n')+1, len(raw)
		if length := bytes.IndexByte(raw[at:], '\n'); length >= 0 {
			end = at + length
		}
		if u.mayBeIn(raw[start:end]) {
			return at
		}
		from = end + 1
	}
	return -1
}

func (u unbroken) mayBeIn(line []byte) bool {
	// Any character of a name may be written as one of these escapes.
	for digit := byte('2'); digit <= '7'; digit++ {
		if bytes.Contains(line, []byte{'\\', 'u', '0', '0', digit}) {
			return true
		}
	}
	line = bytes.ToLower(line)
	return slices.ContainsFunc(u.names, func(name string) bool { return bytes.Contains(line, []byte(name)) })
}
