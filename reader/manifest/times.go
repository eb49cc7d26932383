package manifest

import (
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
)

// A timeUnit says how times are recorded. Without one, a number is milliseconds and text is a date.
type timeUnit string

// The units.
const (
	millis  = "ms"
	seconds = "s"
	iso     = "iso"
)

func (u timeUnit) ofNumber(number float64) time.Time {
	switch u {
	case iso:
		return time.Time{}
	case seconds:
		number *= 1000
	}
	return kit.FromMillis(int64(min(number, 1<<62)))
}

func (u timeUnit) ofText(text string) time.Time {
	if u == millis || u == seconds {
		return time.Time{}
	}
	return kit.FromMillis(kit.Millis(kit.ParseDate(text)))
}

func (u timeUnit) ofJSON(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		return u.ofNumber(value.Num)
	}
	return u.ofText(value.Str)
}

// ofSQL takes the value of a column.
func (u timeUnit) ofSQL(value any) time.Time {
	switch value := value.(type) {
	case int64:
		return u.ofNumber(float64(value))
	case float64:
		return u.ofNumber(value)
	case string:
		return u.ofText(value)
	case time.Time:
		return kit.FromMillis(value.UnixMilli())
	}
	return time.Time{}
}
