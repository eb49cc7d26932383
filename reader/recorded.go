package reader

import (
	"net/url"
	"strings"
	"time"

	"clew/reader/jsonl"
	"clew/thread"
)

// ParseTime returns a time that is recorded in RFC 3339, in UTC, and the zero time for other text.
func ParseTime(text string) time.Time { return jsonl.ParseTime(text) }

// ParseDate is ParseTime that also takes SQLite's form: a space for the T, and no zone for UTC.
func ParseDate(text string) time.Time {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05 Z07:00", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}

// FromMillis returns a time that is recorded as milliseconds since 1970, in UTC. It returns the zero
// time for a number that is not positive or lies past the year 9999.
func FromMillis(millis int64) time.Time {
	const year10000 = 253402300800000
	if millis <= 0 || millis >= year10000 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}

// Millis returns t as thread.Entry holds it.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// ParseMillis returns an RFC 3339 time as thread.Entry holds it. FromMillis gives it back.
func ParseMillis(text string) int64 { return Millis(FromMillis(Millis(ParseTime(text)))) }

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

// NotUnderstood returns the warning for a file that has records, but none of a known type.
func NotUnderstood(path string) thread.Warning {
	return thread.Warning{Code: thread.WarnNotUnderstood, Path: path, Message: "none of its records is of a known type; a newer client may have written it"}
}
