package history

import (
	"bytes"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// An exactFile is the file that is asked about, as a line would name it.
type exactFile struct {
	name []byte     // in lower case
	dirs [][]string // the elements of each spelling of its directory
}

// plainName is the characters that no client escapes or encodes in a path.
const plainName = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

// withoutSameNames returns the prefilter for a file's name, less the lines on which every mention is
// plainly of a file in another directory: a name such as main.go is in most sessions. It returns
// byName itself unless all the paths end in one plain name.
func withoutSameNames(byName reader.Prefilter, paths []string) reader.Prefilter {
	f := &exactFile{name: []byte(strings.ToLower(thread.Base(paths[0])))}
	for _, path := range paths {
		elements := strings.Split(thread.PathKey(path), "/")
		if name := elements[len(elements)-1]; name == "" || strings.Trim(name, plainName) != "" || !strings.EqualFold(name, string(f.name)) {
			return byName
		}
		f.dirs = append(f.dirs, elements[:len(elements)-1])
	}
	return jsonl.Narrowed(byName, f.mayName)
}

// mayName reports whether a line has a mention that it cannot rule out. A path stands whole in its
// record, which the prefilter, made for text that readers join from pieces, cannot assume.
func (f *exactFile) mayName(line []byte) bool {
	if escapesASCII(line) {
		return true
	}
	line = bytes.ToLower(line)
	for from := 0; ; {
		at := bytes.Index(line[from:], f.name)
		if at < 0 {
			return false
		}
		if slices.ContainsFunc(f.dirs, func(dirs []string) bool { return !leadsElsewhere(line[:from+at], dirs) }) {
			return true
		}
		from += at + 1
	}
}

// escapesASCII reports whether a line writes a printable ASCII character as \u00XX.
func escapesASCII(line []byte) bool {
	for found := true; found; {
		_, line, found = bytes.Cut(line, []byte(`\u00`))
		if len(line) > 0 && '2' <= line[0] && line[0] <= '7' {
			return true
		}
	}
	return false
}

// leadsElsewhere is true only if the text before a name surely makes it another file's than that
// in the directory with the given elements.
func leadsElsewhere(before []byte, dirs []string) bool {
	// The first element is a root or a drive, which have several spellings.
	for ; len(dirs) > 1 && bytes.HasSuffix(before, []byte("/")); dirs = dirs[:len(dirs)-1] {
		end := len(before) - 1
		before = bytes.TrimRight(before[:end], plainName)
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
