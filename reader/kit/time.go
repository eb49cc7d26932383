package kit

import (
	"strings"
	"time"

	"clew/reader/jsonl"
)

// ParseTime returns a time that is recorded in RFC 3339, in UTC, and the zero time for other text.
func ParseTime(text string) time.Time { return jsonl.ParseTime(text) }

// ParseDate is ParseTime that also takes SQLite's form: a space for the T, and no zone for UTC.
func ParseDate(text string) time.Time {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	const local = "2006-01-02T15:04:05"
	for _, layout := range []string{time.RFC3339, local, local + "Z0700", local + " Z07:00", time.DateOnly} {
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

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
