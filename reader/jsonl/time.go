package jsonl

import (
	"encoding/binary"
	"strings"
	"time"
)

// UnixMilli returns the time in an RFC 3339 string, and 0 for other values. Nearly every record
// has one in the form 2026-01-02T03:04:05.678Z, so that form is read without package time.
func (v Value) UnixMilli() int64 {
	const quoted = len(`"2026-01-02T03:04:05.678Z"`)
	if v.IsString() && v.at+quoted <= len(v.record.text) {
		if millis, ok := usualTime((*[quoted]byte)(v.record.text[v.at:])); ok {
			return millis
		}
	}
	return anyTime(v.Bytes())
}

func anyTime(text []byte) int64 {
	if t := ParseTime(Borrow(text)); !t.IsZero() {
		return t.UnixMilli()
	}
	return 0
}

// ParseTime returns an RFC 3339 time in UTC, or the zero time. It also takes the forms that other
// programs save one in: a space for the T, and an offset without its colon.
func ParseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		text = strings.Replace(text, " ", "T", 1)
		t, err = time.Parse(time.RFC3339, text)
		if err != nil {
			t, _ = time.Parse("2006-01-02T15:04:05Z0700", text)
		}
	}
	return t.UTC()
}

// daysBefore has the days of a common year that precede each month, from month 0 on, and the year's end.
var daysBefore = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// usualTime takes the years 2001 to 2099, in which every fourth is a leap year.
func usualTime(text *[26]byte) (millis int64, ok bool) {
	// Each byte less the one in the pattern is 0 for a sign, and at most 9 for a digit.
	const pattern = `"2000-00-00T00:00:00.000Z"`
	const limits = "\x7f\x7f\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76\x76\x7f\x7f"
	excess := func(at int) uint64 {
		digits := binary.LittleEndian.Uint64(text[at:]) ^ binary.LittleEndian.Uint64([]byte(pattern[at:at+8]))
		return digits | (digits + binary.LittleEndian.Uint64([]byte(limits[at:at+8])))
	}
	over := excess(0) | excess(8) | excess(16) | excess(18)
	pair := func(at int) int { return int(text[at]&15)*10 + int(text[at+1]&15) }
	year, month, day, hour, minute, second := pair(3), pair(6), pair(9), pair(12), pair(15), pair(18)
	if over&0x8080808080808080 != 0 || year == 0 || month == 0 || month > 12 || hour > 23 || minute > 59 || second > 59 {
		return 0, false
	}
	if day == 0 || day > daysBefore[month]-daysBefore[month-1] {
		return 0, false // the 29th of February too
	}
	const daysTo2000 = 10957
	days := daysTo2000 + 365*year + (year+3)/4 + daysBefore[month-1] + day - 1
	if year%4 == 0 && month > 2 {
		days++
	}
	return (int64(days)*86400+int64(hour*3600+minute*60+second))*1000 + int64(pair(21)*10+int(text[23]&15)), true
}
