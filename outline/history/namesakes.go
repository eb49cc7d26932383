package history

import (
	"bytes"
	"slices"
	"strings"

	"clew/reader"
	"clew/thread"
)

// An exactFilter is the prefilter for a file's name, less the lines on which every mention is
// plainly of a file in another directory. A name such as main.go is in most sessions.
type exactFilter struct {
	byName reader.Prefilter
	paths  [][]string // the elements of each spelling
}

func withoutNamesakes(byName reader.Prefilter, paths []string) reader.Prefilter {
	f := &exactFilter{byName: byName}
	for _, path := range paths {
		f.paths = append(f.paths, strings.Split(thread.PathKey(path), "/"))
	}
	return f
}

func (f *exactFilter) Index(raw []byte) int {
	for from := 0; from < len(raw); {
		at := f.byName.Index(raw[from:])
		if at < 0 {
			break
		}
		at += from
		start := from + bytes.LastIndexByte(raw[from:at], '\n') + 1
		rest, _, _ := bytes.Cut(raw[at:], []byte("\n"))
		if from = at + len(rest) + 1; f.mayName(raw[start : from-1]) {
			return at
		}
	}
	return -1
}

// mayName asks the filter again about what lies between the mentions that it can rule out, so that
// a mention in any other spelling still counts.
func (f *exactFilter) mayName(line []byte) bool {
	name := []byte(f.paths[0][len(f.paths[0])-1])
	for from := 0; len(name) > 0; {
		at := bytes.Index(line[from:], name)
		if at < 0 {
			return f.byName.Index(line[from:]) >= 0
		}
		at += from
		if slices.ContainsFunc(f.paths, func(path []string) bool { return !leadsElsewhere(line[:at], path[:len(path)-1]) }) ||
			f.byName.Index(line[from:at]) >= 0 {
			break
		}
		from = at + len(name)
	}
	return true
}

// leadsElsewhere is true only if the text before a name surely makes it another file's than that
// in the directory with the given elements.
func leadsElsewhere(before []byte, dirs []string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	// The first element is a root or a drive, which have several spellings.
	for ; len(dirs) > 1 && bytes.HasSuffix(before, []byte("/")); dirs = dirs[:len(dirs)-1] {
		end := len(before) - 1
		before = bytes.TrimRight(before[:end], plain)
		element := string(before[len(before):end])
		if strings.Trim(element, ".") == "" || !bytes.HasSuffix(before, []byte("/")) {
			return false
		}
		if !strings.EqualFold(element, dirs[len(dirs)-1]) {
			return true
		}
	}
	return false
}
