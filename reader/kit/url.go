package kit

import (
	"net/url"
	"strings"

	"clew/thread"
)

// PathOfURL returns the path that a file: URL names, or that an editor's remote URL names on its
// own machine. Text without a scheme is returned as it is.
func PathOfURL(text string) string {
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		return text
	}
	// url.Parse refuses the escapes that editors put in the host, as in "ssh-remote%2Bbox".
	host, path, _ := strings.Cut(rest, "/")
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	return PathOfURLParts(scheme, host, "/"+path)
}

// PathOfURLParts is PathOfURL for a URL that is already taken apart and decoded.
func PathOfURLParts(scheme, host, path string) string {
	if scheme == "file" && host != "" && host != "localhost" {
		return `\\` + host + strings.ReplaceAll(path, "/", `\`)
	}
	if drive := strings.TrimPrefix(path, "/"); len(drive) > 1 && drive[1] == ':' && thread.IsAbs(drive) {
		return drive
	}
	return path
}
