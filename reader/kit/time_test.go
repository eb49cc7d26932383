package kit

import (
	"testing"
	"time"
)

func TestRecordedTimes(t *testing.T) {
	if got := Millis(ParseTime("1970-01-01T01:00:01.5+01:00")); got != 1500 {
		t.Errorf("a time with a zone is %d ms, want 1500", got)
	}
	for i, missing := range []time.Time{ParseTime("noon"), FromMillis(0), FromMillis(1 << 60)} {
		if !missing.IsZero() || Millis(missing) != 0 {
			t.Errorf("case %d: got %v, want no time", i, missing)
		}
	}
}
