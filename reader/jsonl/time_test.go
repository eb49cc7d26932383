package jsonl

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestUsualTimesReadAsPackageTimeReadsThem(t *testing.T) {
	random, usual := rand.New(rand.NewPCG(11, 12)), 0
	for range 50_000 {
		moment := time.UnixMilli(9e11 + random.Int64N(33e11)).UTC()
		text := [26]byte([]byte(moment.Format(`"2006-01-02T15:04:05.000Z"`)))
		if random.IntN(2) == 0 {
			text[random.IntN(len(text))] = "0123456789:-TZ/\"\xb1"[random.IntN(17)]
		}
		if got, ok := usualTime(&text); ok {
			usual++
			if text[0] != '"' || text[25] != '"' || got != anyTime(text[1:25]) {
				t.Fatalf("%s is %d, want %d", text, got, anyTime(text[1:25]))
			}
		}
	}
	if usual < 20_000 {
		t.Errorf("only %d took the fast path", usual)
	}
}

func TestTimesAsOtherProgramsSaveThem(t *testing.T) {
	want := time.Date(2026, 1, 2, 3, 4, 5, 600e6, time.UTC)
	for _, text := range []string{"2026-01-02 03:04:05.6Z", "2026-01-02T05:04:05.600+0200", "2026-01-02 05:04:05.6+02:00"} {
		if got := ParseTime(text); !got.Equal(want) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
