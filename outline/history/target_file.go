package history

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"clew/thread"
)

// A targetFile judges commands for one file. The directory that a command ran in is not recorded, so
// unless the script changes to one, a relative word counts if it fits the end of the file's path.
type targetFile struct {
	path, name string // in lower case, with slashes
	dir        string // of the command being judged, or ""
}

func newTargetFile(file string) targetFile {
	key := strings.ToLower(thread.PathKey(file))
	return targetFile{path: key, name: path.Base(key)}
}

// isPlainPath reports whether a word can only be a path or a pattern, and not code or an option's value.
func isPlainPath(word string) bool {
	return word != "" && !strings.ContainsAny(word, " \n\t'\"$~=:()"+unknown)
}

// fits reports whether a word, which may be a pattern, can stand for a path.
func (s targetFile) fits(word, full string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	if at := strings.LastIndex(word, unknown); at >= 0 {
		// What is unknown may hold slashes, so only what follows it says anything.
		word = "/**/*" + word[at+len(unknown):]
	} else if rest, inHome := strings.CutPrefix(word, "~/"); inHome {
		word = "/**/" + rest
	}
	word = strings.ToLower(thread.PathKey(thread.Resolve(word, s.dir)))
	if !thread.IsAbs(word) {
		word = "**/" + strings.ReplaceAll(word, "../", "")
	}
	matched, _ := doublestar.Match(strings.TrimPrefix(word, "/"), strings.TrimPrefix(full, "/"))
	return matched || word == full || strings.HasSuffix(full, strings.TrimPrefix(word, "**")) && word[0] == '*'
}

// isNamedBy reports whether a word is the file's path, a pattern for it, or code that holds its name.
func (s targetFile) isNamedBy(word string) bool {
	switch {
	case isPlainPath(word):
		return s.fits(word, s.path)
	case strings.HasSuffix(word, unknown) || word == "":
		return false
	case isPlainPath(strings.NewReplacer(unknown, "", "~", "").Replace(word)):
		return s.fits(word, s.path)
	}
	return s.isMentionedIn(word)
}

// isMentionedIn reports whether a text holds the file's name as a whole word, or a pattern for it
// after a slash.
func (s targetFile) isMentionedIn(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n'\"`=,:;()[]<>|", r) }) {
		if base := thread.Base(word); base == s.name || base != word && len(path.Ext(base)) > 1 && s.fits(word, s.path) {
			return true
		}
	}
	return !isPlainPath(s.name) && strings.Contains(text, s.name) || strings.ContainsAny(s.name, "[]") && strings.Contains(text, s.name)
}

// mayBeNamedBy also takes a word that cannot be worked out for the file.
func (s targetFile) mayBeNamedBy(word string) bool {
	if known, _, _ := strings.Cut(word, unknown); strings.HasSuffix(word, unknown) && !strings.ContainsAny(word, " \n") {
		return !thread.IsAbs(known) || strings.HasPrefix(s.path, known)
	}
	return s.isNamedBy(word)
}

// isCoveredBy reports whether a word is the file or a directory above it.
func (s targetFile) isCoveredBy(word string) bool {
	word = strings.TrimSuffix(word, "/...")
	if strings.Trim(word, "./") == "" && s.dir == "" || s.mayBeNamedBy(word) {
		return true
	}
	for dir := path.Dir(s.path); len(dir) > 2; dir = path.Dir(dir) {
		if s.fits(word, dir) {
			return true
		}
	}
	return false
}

// isBelowCommand reports whether the file may lie in the directory that the command ran in.
func (s targetFile) isBelowCommand() bool { return s.dir == "" || thread.Within(s.path, s.dir) }
