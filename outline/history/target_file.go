package history

import (
	"path"
	"strings"

	"clew/thread"
)

// A targetFile judges commands for one file. The directory that a command ran in is not recorded, so
// a relative word counts if it fits the end of the file's path.
type targetFile struct {
	path, name string // in lower case, with slashes
}

func newTargetFile(file string) targetFile {
	key := strings.ToLower(thread.PathKey(file))
	return targetFile{key, path.Base(key)}
}

func isPlainPath(word string) bool { return !strings.ContainsAny(word, " \n\t'\"$~=,:{}()") }

// fits reports whether a word, which may be a pattern, can stand for a path.
func fits(word, full string) bool {
	word = strings.ToLower(thread.PathKey(strings.ReplaceAll(word, `\`, "/")))
	if !thread.IsAbs(word) {
		word = strings.NewReplacer("../", "", "**/", "").Replace(word)
		elements := strings.Split(full, "/")
		full = strings.Join(elements[max(len(elements)-strings.Count(word, "/")-1, 0):], "/")
	}
	matched, _ := path.Match(word, full)
	return matched || word == full
}

// isNamedBy reports whether a word is the file's path, a pattern for it, or code that holds its name.
func (s targetFile) isNamedBy(word string) bool {
	if isPlainPath(word) {
		return fits(word, s.path)
	}
	return strings.Contains(word, s.name) || strings.Contains(word, "/") && fits(thread.Base(word), s.path)
}

// mayBeNamedBy also takes a variable for the file.
func (s targetFile) mayBeNamedBy(word string) bool {
	return s.isNamedBy(word) || strings.HasPrefix(thread.Base(word), "$") && !strings.Contains(word, " ")
}

// isCoveredBy reports whether a word is the file or a directory above it.
func (s targetFile) isCoveredBy(word string) bool {
	if word = strings.TrimSuffix(word, "/..."); strings.Trim(word, "./") == "" || s.mayBeNamedBy(word) {
		return true
	}
	for dir := path.Dir(s.path); len(dir) > 2; dir = path.Dir(dir) {
		if fits(word, dir) {
			return true
		}
	}
	return false
}
