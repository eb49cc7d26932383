package jsonl

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

// ways returns how each stretch of a file was passed on, and the lines that were mapped.
func ways(t *testing.T, f *File, tuning Tuning) (taken []string, mapped []byte) {
	t.Helper()
	err := f.useLines(t.Context(), 0, endOfFile, tuning, lineUser{
		mapped: func(lines []byte, _ int64) bool {
			taken, mapped = append(taken, "mapped"), append(mapped, lines...)
			return true
		},
		read: func(_, _ int64) (bool, error) {
			taken = append(taken, "read")
			return true, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return taken, mapped
}

func TestWindowsHoldEachLineOnce(t *testing.T) {
	content := []byte("\n\nab\n" + strings.Repeat("c", 50) + "\n\nd\ncut")
	for size := 1; size <= len(content); size++ {
		if _, got := ways(t, openContent(t, content), Tuning{WindowSize: size}); !bytes.Equal(got, content) {
			t.Errorf("windows of %d give %q", size, got)
		}
	}
}

func TestALineBeyondTheOverhangIsRead(t *testing.T) {
	const window = 1 << 20
	long := `{"a":"` + strings.Repeat("x", window+overhang) + `"}`
	f := openContent(t, []byte("{}\n"+long+"\n{}\n"))
	if taken, _ := ways(t, f, Tuning{WindowSize: window}); !slices.Equal(taken, []string{"read", "mapped", "mapped", "mapped"}) {
		t.Errorf("the windows were %q", taken)
	}
	if got := scanned(t, f, Tuning{Workers: 1, WindowSize: window}); got != "1:{} 2:"+long+" 3:{}" {
		t.Errorf("got %.40q", got)
	}
}

func TestAFileCutShortUnderAMapping(t *testing.T) {
	f := openContent(t, bytes.Repeat([]byte(`{"a":"some text"}`+"\n"), 30_000))
	options := Options{Tuning: Tuning{WindowSize: 1 << 20}}
	cut := false
	_, err := f.scan(t.Context(), options, func(*Record) bool {
		cut = cut || os.Truncate(f.Path, 0) == nil
		return true
	})
	if !errors.Is(err, ErrChanged) {
		t.Errorf("during a scan: got %v", err)
	}
	if report, err := f.scan(t.Context(), options, func(*Record) bool { return true }); err != nil || report.Records != 0 {
		t.Errorf("before a scan: got %d records, %v", report.Records, err)
	}
}

func TestAFaultOfOursIsNotTakenForAChange(t *testing.T) {
	defer func() {
		if raised := recover(); raised != "a fault of ours" {
			t.Errorf("got %v", raised)
		}
	}()
	options := Options{Tuning: Tuning{WindowSize: 100}}
	_, _ = openContent(t, []byte("{}\n")).scan(t.Context(), options, func(*Record) bool { panic("a fault of ours") })
}
