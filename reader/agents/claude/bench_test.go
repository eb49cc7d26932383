package claude

import (
	"bytes"
	"os"
	"testing"

	"clew/reader"
	"clew/reader/jsonl"
)

// BenchmarkOpen rebuilds the transcript that CLEW_BENCH_TRANSCRIPT names, beside counting its lines.
func BenchmarkOpen(b *testing.B) {
	path := os.Getenv("CLEW_BENCH_TRANSCRIPT")
	if path == "" {
		b.Skip("CLEW_BENCH_TRANSCRIPT is not set")
	}
	b.Run("thread", func(b *testing.B) {
		for b.Loop() {
			s := &session{path: path, project: &project{}, store: &store{}}
			t, err := s.Open(b.Context(), reader.Options{})
			if err != nil {
				b.Fatal(err)
			}
			_ = t.Close()
		}
	})
	b.Run("lines", func(b *testing.B) {
		for b.Loop() {
			if _, err := jsonl.Contains(b.Context(), path, new(lineCounter)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

type lineCounter int

func (c *lineCounter) Index(raw []byte) int {
	*c += lineCounter(bytes.Count(raw, []byte{'\n'}))
	return -1
}
