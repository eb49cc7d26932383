package format

import (
	"fmt"
	"strconv"
	"time"
)

// missing stands in a table for what was not recorded.
const missing = "-"

const minuteLayout = "2006-01-02 15:04"

func utc(t time.Time, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(layout)
}

// Timestamp returns a moment in full, in UTC, or "" if it was not recorded.
func Timestamp(t time.Time) string { return utc(t, "2006-01-02T15:04:05.000Z") }

// Minute returns a moment to the minute, in UTC, or "". It is for what is made to be passed on.
func Minute(t time.Time) string { return utc(t, minuteLayout) }

// local returns a moment in the Printer's Zone, or "" if it was not recorded.
func (p *Printer) local(t time.Time, layout string) string {
	if t.IsZero() || p.Zone == nil {
		return utc(t, layout)
	}
	return t.In(p.Zone).Format(layout)
}

// Minute returns a moment to the minute, in the Printer's Zone, or "".
func (p *Printer) Minute(t time.Time) string { return p.local(t, minuteLayout) }

// Date returns a moment's day in the Printer's Zone, or "".
func (p *Printer) Date(t time.Time) string { return p.local(t, time.DateOnly) }

// Size returns a number of bytes such as "512 B" or "1.5 KB", by 1024.
func Size(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, units := float64(bytes)/1024, "KMGTP"
	for ; value >= 1023.95 && len(units) > 1; units = units[1:] {
		value /= 1024
	}
	return fmt.Sprintf("%.1f %cB", value, units[0])
}

// Duration returns a length of time such as "42s", "4m05s", "3h07m" or "2d03h".
func Duration(d time.Duration) string {
	switch seconds := int64(d.Round(time.Second).Seconds()); {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	case seconds < 86400:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	default:
		return fmt.Sprintf("%dd%02dh", seconds/86400, seconds/3600%24)
	}
}

// Count returns a large number such as "950", "12k" or "1.25M".
func Count(n int64) string {
	switch {
	case n < 1000:
		return strconv.FormatInt(n, 10)
	case n < 999_500:
		return fmt.Sprintf("%dk", (n+500)/1000)
	case n < 999_995_000:
		return fmt.Sprintf("%.2fM", float64(n)/1e6)
	}
	return fmt.Sprintf("%.2fG", float64(n)/1e9)
}
