package thread

import (
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Recorded paths may come from another operating system than the one clew runs on, so the
// functions here judge a path by its own form and never use path/filepath.

func hasDrive(p string) bool {
	return len(p) >= 2 && p[1] == ':' && 'a' <= p[0]|0x20 && p[0]|0x20 <= 'z' && (len(p) == 2 || p[2] == '/' || p[2] == '\\')
}

func isWindows(p string) bool { return hasDrive(p) || strings.HasPrefix(p, `\\`) }

// IsAbs reports whether p is absolute on Unix or on Windows.
func IsAbs(p string) bool { return strings.HasPrefix(p, "/") || isWindows(p) }

// PathKey returns the form in which paths are compared. The spellings of one Windows directory,
// WSL's among them, share a key, as do the Unicode forms of a name; other paths keep their case.
func PathKey(p string) string {
	if p == "" {
		return ""
	}
	if share, ok := strings.CutPrefix(p, `\\?\UNC\`); ok {
		p = `\\` + share
	}
	p = strings.TrimPrefix(p, `\\?\`)
	if rest, ok := strings.CutPrefix(p, "/mnt/"); ok && rest != "" && hasDrive(rest[:1]+":"+rest[1:]) {
		p = rest[:1] + ":" + rest[1:]
	}
	if isWindows(p) {
		p = strings.ToLower(strings.ReplaceAll(p, `\`, "/"))
	}
	return path.Clean(norm.NFC.String(p))
}

// Within reports whether p is dir or lies below it.
func Within(p, dir string) bool {
	p, dir = PathKey(p), PathKey(dir)
	return dir != "" && (p == dir || strings.HasPrefix(p, strings.TrimSuffix(dir, "/")+"/"))
}

// Resolve makes p absolute against dir, in dir's own style. With no dir it returns p.
func Resolve(p, dir string) string {
	switch {
	case IsAbs(p) || dir == "":
		return p
	case isWindows(dir):
		joined := path.Join(strings.ReplaceAll(dir, `\`, "/"), strings.ReplaceAll(p, `\`, "/"))
		if strings.HasPrefix(dir, `\\`) {
			joined = "/" + joined
		}
		return strings.ReplaceAll(joined, "/", `\`)
	}
	return path.Join(dir, p)
}

// Relative returns p relative to dir if it lies below it, and else p.
func Relative(p, dir string) string {
	if !IsAbs(p) || !Within(p, dir) {
		return p
	}
	below := strings.Trim(strings.TrimPrefix(PathKey(p), PathKey(dir)), "/")
	if below == "" {
		return "."
	}
	separators := "/"
	if isWindows(p) {
		separators = `/\`
	}
	p = strings.TrimRight(p, separators)
	cut := len(p)
	for range strings.Count(below, "/") + 1 {
		cut = max(strings.LastIndexAny(p[:cut], separators), 0)
	}
	return p[cut+1:]
}

// Base returns the last element of p, and "" for a root.
func Base(p string) string {
	p = strings.TrimRight(p, `/\`)
	return p[strings.LastIndexAny(p, `/\`)+1:]
}
